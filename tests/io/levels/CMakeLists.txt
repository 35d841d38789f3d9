afield_test(assets SOURCES asset_files_test.cc LIBRARIES afield::io)
afield_add_subfolders()
