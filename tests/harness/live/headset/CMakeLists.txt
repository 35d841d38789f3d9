find_library(AFIELD_OPENXR_LOADER openxr_loader)
if(NOT TARGET afield_xr_client OR NOT AFIELD_OPENXR_LOADER)
  return()
endif()

add_library(afield_stand_in_runtime MODULE stand_in_runtime.cc)
add_executable(afield_picky_app picky_app.cc)
afield_xr_test_helpers(afield_stand_in_runtime afield_picky_app)
target_compile_definitions(afield_stand_in_runtime PRIVATE XR_NO_PROTOTYPES)
target_link_libraries(afield_stand_in_runtime PRIVATE epoxy)
target_link_options(afield_stand_in_runtime PRIVATE LINKER:-z,nodelete)
target_link_libraries(afield_picky_app PRIVATE "${AFIELD_OPENXR_LOADER}")

afield_tell_of_sanitizers(round_trip_test.cc)
afield_test(headset SOURCES headset_test.cc round_trip_test.cc xr_record_test.cc
  LIBRARIES afield_test_program)
add_dependencies(headset_test afield_stand_in_runtime afield_picky_app afield_xr_layer
  afield_xr_runtime)
