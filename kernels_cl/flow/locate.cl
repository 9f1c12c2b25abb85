// Tells the host where on the device a buffer lies.
kernel void locate(global ulong* word) { *word = (ulong)word; }
