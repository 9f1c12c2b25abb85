// Loads the plugin, lets it start its work, and exits: exit_host PLUGIN older|younger|unloaded
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  void* plugin = dlopen(argv[1], RTLD_NOW);
  void* symbol = plugin != NULL ? dlsym(plugin, "hold_until_exit") : NULL;
  if (symbol == NULL) {
    fprintf(stderr, "%s\n", dlerror());
    return 2;
  }
  int (*hold_until_exit)(int);
  memcpy(&hold_until_exit, &symbol, sizeof symbol);
  const int right = hold_until_exit(strcmp(argv[2], "younger") != 0);
  if (strcmp(argv[2], "unloaded") == 0) dlclose(plugin);
  return right ? 0 : 1;
}
