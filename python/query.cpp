// The module clrt._native.query: clrt::query, for the engine of clrt.polars.
#include <clrt/clrt.hpp>

#include "binding.hpp"

void bind_queries(nb::module_ module) { nb::class_<clrt::query::Query>(module, "Query"); }
