// What the baselines in CUDA share.
#pragma once

#include <cuda_runtime.h>

#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace bench {

/// CUDA and its libraries use 0 for success.
inline void check(int status) {
  if (status != 0) throw std::runtime_error("a CUDA call failed with " + std::to_string(status));
}

/// Destroys CUDA objects in reverse order.
class Owner {
 public:
  ~Owner() {
    while (!objects_.empty()) objects_.pop_back();
  }

  /// `create(&object)` makes what `destroy` ends.
  template <class Object, class Create, class Destroy>
  Object make(const Create& create, Destroy destroy) {
    Object object{};
    check(create(&object));
    objects_.emplace_back(object, destroy);
    return object;
  }

  template <class T>
  T* upload(const std::vector<T>& host) {
    const std::size_t bytes = host.size() * sizeof(T);
    T* device = make<T*>([&](T** made) { return cudaMalloc(made, bytes); }, cudaFree);
    check(cudaMemcpy(device, host.data(), bytes, cudaMemcpyHostToDevice));
    return device;
  }

 private:
  std::vector<std::shared_ptr<void>> objects_;
};

}  // namespace bench
