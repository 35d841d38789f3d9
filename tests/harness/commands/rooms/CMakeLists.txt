afield_test(scan_import SOURCES scan_import_test.cc LIBRARIES afield::sim afield_test_program)
