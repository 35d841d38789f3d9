# How every target of the project is compiled.

# Relative paths in ccache's keys let one checkout reuse another's objects.
find_program(AFIELD_CCACHE ccache)
if(AFIELD_CCACHE AND PROJECT_IS_TOP_LEVEL AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER env "CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}" "${AFIELD_CCACHE}")
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
# So that the libraries can be linked into a plug-in, and are no slower for it.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
if(NOT EMSCRIPTEN)
  add_compile_options(-fno-semantic-interposition)
endif()

# Gives one of our own targets the language level, the warnings and the private include root.
function(afield_configure target)
  set_property(GLOBAL APPEND PROPERTY AFIELD_TARGETS ${target})
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}")
  # An index out of range, as from a forged checkpoint, must stop the program before it does harm.
  target_compile_definitions(${target} PRIVATE _GLIBCXX_ASSERTIONS)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wconversion -Wsign-conversion -Wshadow -Wold-style-cast
    -Wnon-virtual-dtor -Woverloaded-virtual -Wimplicit-fallthrough -Wformat=2
    # Designated initialisers leave fields at their defaults on purpose.
    -Wno-missing-field-initializers
    # GCC 12 reports these inside std::string and std::optional, wrongly (its bugs 105651, 80635).
    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict -Wno-maybe-uninitialized>
    # It takes a source that a unit includes for a header, which could be included twice.
    $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>
    # It collects its garbage less often, which saves a tenth of the time.
    $<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=524288>
    $<$<BOOL:${AFIELD_WERROR}>:-Werror>)
endfunction()

# Makes the static library afield::NAME, whose public headers are in the current folder's include/.
function(afield_library name)
  add_library(afield_${name} STATIC)
  add_library(afield::${name} ALIAS afield_${name})
  set_target_properties(afield_${name} PROPERTIES EXPORT_NAME ${name})
  afield_configure(afield_${name})
  target_include_directories(afield_${name} PUBLIC
    "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
    "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
  # At -O2 GCC would leave vector arithmetic, the listing of state and FlatBuffers' checks as calls,
  # and the filters' small matrices as loops.
  if(name MATCHES "^(core|host|io)$")
    target_compile_options(afield_${name} PRIVATE
      $<$<CXX_COMPILER_ID:GNU>:--param=max-inline-insns-single=200 -fpeel-loops>)
  endif()
endfunction()

# Makes the library, and lets each subfolder add its own sources and dependencies to it.
function(afield_layer name)
  afield_library(${name})
  afield_add_subfolders()
endfunction()

# Adds every source in the current folder, and below it, to the target, but for any that follow.
function(afield_sources target)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/*.cc")
  list(TRANSFORM ARGN PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/" OUTPUT_VARIABLE left_out)
  list(REMOVE_ITEM sources "" ${left_out})
  target_sources(${target} PRIVATE ${sources})
endfunction()

# Adds every subfolder that has a CMakeLists.txt.
function(afield_add_subfolders)
  file(GLOB lists CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/*/CMakeLists.txt")
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory("${folder}")
  endforeach()
endfunction()
