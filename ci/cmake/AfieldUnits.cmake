# Compiles each folder of a target, such as io/trace with all below it, as one unit. Most of a file's
# cost is the headers and templates that it shares with its neighbours, so a whole build takes a third
# of the time. CMake's own unity files hold absolute paths, which would stop checkouts from sharing
# ccache's objects.

option(AFIELD_UNITS "Compile each folder as one unit" ON)
set(AFIELD_APART "" CACHE STRING "Folders to compile file by file, such as the one being edited")

# These parse options, convert maps or wait for devices, and no replay spends its time in them. At -O1
# they compile in two thirds of the time.
set(AFIELD_COLD_FOLDERS harness/calibrate harness/commands harness/console harness/live harness/match
  harness/search io/devices io/levels io/net io/video io/xr sim/network sim/rooms sim/scenarios)

# A unit costs two seconds however small it is, so the folders in each of these share one.
set(AFIELD_SHARED_UNITS "core/(base|events|scan)" "io/(base|host)" "io/(devices|net|video)"
  "io/(export|import)" "sim/(bots|sensors)" "sim/(network|rooms|scenarios)"
  "harness/(calibrate|commands|console)" "harness/(checks|run)" "harness/(live|match)")

# Replaces the target's sources with units, and appends them to the index that ci/tidy reads.
function(afield_unite target index_variable)
  get_target_property(sources ${target} SOURCES)
  get_target_property(base ${target} SOURCE_DIR)
  set(kept "")
  set(units "")
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${base}" NORMALIZE OUTPUT_VARIABLE file)
    cmake_path(IS_PREFIX PROJECT_BINARY_DIR "${file}" generated)
    cmake_path(RELATIVE_PATH file BASE_DIRECTORY "${PROJECT_SOURCE_DIR}" OUTPUT_VARIABLE path)
    cmake_path(GET path PARENT_PATH folder)
    if(generated OR NOT source MATCHES "\\.cc$" OR folder IN_LIST AFIELD_APART)
      list(APPEND kept "${source}")
      continue()
    endif()
    # Files with flags of their own make a unit of their own.
    get_property(options SOURCE "${file}" TARGET_DIRECTORY ${target} PROPERTY COMPILE_OPTIONS)
    get_property(macros SOURCE "${file}" TARGET_DIRECTORY ${target} PROPERTY COMPILE_DEFINITIONS)
    if(NOT folder MATCHES "^tests/")
      string(REGEX REPLACE "^([^/]+/[^/]+)/.*" "\\1" folder "${folder}")
    endif()
    if(folder IN_LIST AFIELD_COLD_FOLDERS AND CMAKE_CXX_FLAGS_RELEASE MATCHES "-O[23]")
      list(APPEND options "$<$<CONFIG:Release>:-O1>"
        "$<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU>>:--param=max-inline-insns-single=15>")
    endif()
    foreach(shared IN LISTS AFIELD_SHARED_UNITS)
      if(folder MATCHES "^${shared}$")
        set(folder "${shared}")
      endif()
    endforeach()
    string(MD5 key "${folder} ${options} ${macros}")
    if(NOT key IN_LIST units)
      list(APPEND units ${key})
      set(options_${key} "${options}")
      set(macros_${key} "${macros}")
    endif()
    list(APPEND paths_${key} "${path}")
  endforeach()

  set(index "${${index_variable}}")
  foreach(key IN LISTS units)
    list(GET paths_${key} 0 first)
    list(LENGTH paths_${key} count)
    if(count EQUAL 1)
      list(APPEND kept "${PROJECT_SOURCE_DIR}/${first}")
      continue()
    endif()
    get_target_property(build_folder ${target} BINARY_DIR)
    set(unit "${build_folder}/units/${target}/${first}")
    list(JOIN paths_${key} "\"\n#include \"" includes)
    file(CONFIGURE OUTPUT "${unit}" CONTENT "#include \"${includes}\"\n")
    set_source_files_properties("${unit}" TARGET_DIRECTORY ${target} PROPERTIES
      COMPILE_OPTIONS "${options_${key}}" COMPILE_DEFINITIONS "${macros_${key}}")
    list(APPEND kept "${unit}")
    list(JOIN paths_${key} "\", \"" listed)
    string(APPEND index "{\"${unit}\": [\"${listed}\"]}\n")
  endforeach()
  set_property(TARGET ${target} PROPERTY SOURCES "${kept}")
  set(${index_variable} "${index}" PARENT_SCOPE)
endfunction()

# Call it once every target has all its sources.
function(afield_unite_targets)
  set(index "")
  if(AFIELD_UNITS)
    get_property(targets GLOBAL PROPERTY AFIELD_TARGETS)
    foreach(target IN LISTS targets)
      afield_unite(${target} index)
    endforeach()
  endif()
  file(WRITE "${PROJECT_BINARY_DIR}/units.jsonl" "${index}")
endfunction()
