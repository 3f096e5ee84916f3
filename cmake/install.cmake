include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/trommel)
configure_package_config_file(cmake/trommel-config.cmake.in trommel-config.cmake INSTALL_DESTINATION ${package_dir})
write_basic_package_version_file(trommel-config-version.cmake COMPATIBILITY SameMinorVersion)

install(TARGETS trommel EXPORT trommel-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT trommel-targets NAMESPACE trommel:: DESTINATION ${package_dir})
install(DIRECTORY include/ ${PROJECT_BINARY_DIR}/include/ TYPE INCLUDE)
install(FILES ${PROJECT_BINARY_DIR}/trommel-config.cmake ${PROJECT_BINARY_DIR}/trommel-config-version.cmake
        DESTINATION ${package_dir})
install(FILES LICENSE TYPE DOC)
