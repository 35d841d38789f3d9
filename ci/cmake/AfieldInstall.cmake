# What `cmake --install` gives: the program, the package for find_package(afield), and the schemas.

include(CMakePackageConfigHelpers)

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/afield")

install(TARGETS afield)
foreach(layer IN ITEMS core io sim harness)
  install(TARGETS afield_${layer} EXPORT afield)
  if(EXISTS "${PROJECT_SOURCE_DIR}/${layer}/include")
    install(DIRECTORY ${layer}/include/afield TYPE INCLUDE)
  endif()
endforeach()
install(EXPORT afield NAMESPACE afield:: FILE afieldTargets.cmake DESTINATION "${package_folder}")

write_basic_package_version_file(afieldConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ci/cmake/afieldConfig.cmake "${PROJECT_BINARY_DIR}/afieldConfigVersion.cmake"
  DESTINATION "${package_folder}")

install(DIRECTORY schemas DESTINATION "${CMAKE_INSTALL_DATADIR}/afield")

# Bullet is compiled into the core, so its notice goes with ours.
get_target_property(bullet_folder afield_bullet BULLET_FOLDER)
install(FILES LICENSE TYPE DOC)
install(FILES "${bullet_folder}/LICENSE.txt" TYPE DOC RENAME LICENSE.bullet OPTIONAL)
