# afield_add_traces(PROGRAM FOLDER [OPTIONS ...]) makes a CTest test of each trace under FOLDER,
# which runs `PROGRAM replay TRACE OPTIONS...` in the current source folder. PROGRAM is a target.
# The tests are named PROGRAM:TRACE, and labelled `traces`. A build notices new traces.
function(afield_add_traces program folder)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" OPTIONS)
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "afield_add_traces: put the word OPTIONS before ${arg_UNPARSED_ARGUMENTS}.")
  endif()
  get_filename_component(folder "${folder}" ABSOLUTE)
  if(NOT IS_DIRECTORY "${folder}")
    message(FATAL_ERROR "afield_add_traces: ${folder} is not a folder. Name one that holds traces.")
  endif()

  string(REGEX REPLACE "([[*?])" "[\\1]" literal_folder "${folder}")
  file(GLOB_RECURSE traces CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}"
    "${literal_folder}/*.[mM][cC][aA][pP]")
  # macOS leaves a "._NAME" beside each file that it copies to a memory stick.
  list(FILTER traces EXCLUDE REGEX "(^|/)\\._[^/]*$")
  # Replaying a folder without traces fails, which is better than having no test.
  if(traces STREQUAL "")
    set(traces "${folder}")
  endif()

  foreach(trace IN LISTS traces)
    add_test(NAME "${program}:${trace}" COMMAND ${program} replay "${trace}" ${arg_OPTIONS}
      WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
    set_tests_properties("${program}:${trace}" PROPERTIES LABELS traces)
  endforeach()
endfunction()
