afield_test(camera THREADED SOURCES camera_test.cc LIBRARIES afield::harness afield_test_program apriltag)
target_compile_definitions(camera_test PRIVATE AFIELD_HAS_FRONTEND=$<BOOL:${AFIELD_FRONTEND}>)
