// The driver's own copies, fills and transfers, one OpenCL call each.
#pragma once

#include <cstddef>
#include <span>

#include "clrt/runtime/queue.hpp"
#include "clrt/runtime/view.hpp"

namespace clrt::detail {

/// The views have the same length, which is not zero, and do not overlap.
void driver_copy(Queue& queue, const RawView& source, const RawView& destination);

/// The same into the library's own memory. A loop's step may make it, since it changes nothing of
/// the caller's if it runs past the stop.
void driver_copy_aside(Queue& queue, const RawView& source, const RawView& destination);

/// The pattern's size is a power of two up to 128, and divides the view's offset and length.
void driver_fill(Queue& queue, const RawView& view, std::span<const std::byte> pattern);

/// A 32-bit word that belongs to the queue and is 0 between its commands. A kernel may count in it,
/// if it leaves it at 0.
const RawView& zeroed_word(Queue& queue);

/// These block, unless they are given an `event` to set. Blocking here matters: on NVIDIA, waiting
/// for the event of a pageable transfer takes 100 microseconds longer.
void driver_upload(Queue& queue, const void* source, const RawView& destination, Event* event);
void driver_download(Queue& queue, const RawView& source, void* destination, Event* event);

}  // namespace clrt::detail
