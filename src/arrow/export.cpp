#include "arrow/export.hpp"

#include <memory>
#include <optional>

#include "arrow/owned.hpp"
#include "clrt/runtime/error.hpp"

namespace clrt::detail {
namespace {

/// What an exported structure points at. Each child has one of its own, since a consumer may move
/// a child out and keep it longer than its parent.
template <class Struct>
struct ExportedParts {
  std::string format;
  std::string name;
  std::vector<HostBytes> buffers;
  std::shared_ptr<const void> owner;
  std::vector<const void*> buffer_pointers;
  std::vector<ArrowOwned<Struct>> children;
  std::vector<Struct*> child_pointers;
  std::optional<ArrowOwned<Struct>> dictionary;
};

template <class Struct>
ArrowOwned<Struct> exported(ArrowExport& data) {
  auto parts = std::make_unique<ExportedParts<Struct>>();
  for (ArrowExport& child : data.children) parts->children.push_back(exported<Struct>(child));
  for (ArrowOwned<Struct>& child : parts->children) parts->child_pointers.push_back(&child.value);

  Struct result{};
  if constexpr (std::is_same_v<Struct, ArrowSchema>) {
    parts->format = data.format;
    parts->name = data.name;
    result.format = parts->format.c_str();
    result.name = parts->name.c_str();
    result.flags = ARROW_FLAG_NULLABLE;
  } else {
    parts->buffers = std::move(data.buffers);
    for (const HostBytes& buffer : parts->buffers) parts->buffer_pointers.push_back(buffer.data());
    for (const void* buffer : data.shared_buffers) parts->buffer_pointers.push_back(buffer);
    parts->owner = data.owner;
    result.length = static_cast<std::int64_t>(data.size);
    result.null_count = static_cast<std::int64_t>(data.nulls);
    result.n_buffers = std::ssize(parts->buffer_pointers);
    result.buffers = parts->buffer_pointers.data();
  }
  result.n_children = std::ssize(parts->children);
  result.children = parts->child_pointers.data();
  if (data.dictionary) {
    result.dictionary = &parts->dictionary.emplace(exported<Struct>(*data.dictionary)).value;
  }
  result.private_data = parts.release();
  result.release = [](Struct* self) {
    delete static_cast<ExportedParts<Struct>*>(self->private_data);
    self->release = nullptr;
  };
  return ArrowOwned{&result};
}

}  // namespace

void check_destination(const char* operation, const ArrowSchema* schema, const ArrowArray* array) {
  if (schema == nullptr || array == nullptr) {
    throw InvalidArgument(operation, "the result's schema or array is null");
  }
}

void hand_over(ArrowExport data, ArrowSchema* schema, ArrowArray* array) {
  ArrowOwned<ArrowSchema> description = exported<ArrowSchema>(data);
  *array = exported<ArrowArray>(data).release();
  *schema = description.release();
}

}  // namespace clrt::detail
