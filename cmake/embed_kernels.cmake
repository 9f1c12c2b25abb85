# Script: writes every .cl file under ROOT into the C++ file OUTPUT, which defines embedded_source().
file(GLOB_RECURSE names RELATIVE ${ROOT} ${ROOT}/*.cl)
set(code "#include \"runtime/program/source.hpp\"\n\n")
string(APPEND code "std::string_view clrt::detail::embedded_source(std::string_view name) {\n")
foreach(name IN LISTS names)
  file(READ ${ROOT}/${name} text)
  string(APPEND code "  if (name == \"${name}\") return R\"embedded(${text})embedded\";\n")
endforeach()
file(WRITE ${OUTPUT} "${code}  return {};\n}\n")
