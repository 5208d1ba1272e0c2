# What `cmake --install` puts in a prefix. docs/install.md lists it.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/pixparity)
install(TARGETS pixparity_api EXPORT pixparity INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY api/include/ TYPE INCLUDE)
install(EXPORT pixparity NAMESPACE pixparity:: FILE pixparity-targets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(pixparity-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/pixparity-config.cmake ${PROJECT_BINARY_DIR}/pixparity-config-version.cmake
        DESTINATION ${package_folder})
install(FILES LICENSE README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)
install(CODE "set(doc_folder [[${CMAKE_INSTALL_DOCDIR}]])")
install(SCRIPT ${CMAKE_CURRENT_LIST_DIR}/installed_links.cmake)

# Libraries that were found outside the system's folders stay reachable, unless they come along.
set(installed_targets pixparity_api)
if(PIXPARITY_PROGRAM)
  list(APPEND installed_targets pixparity)
  install(TARGETS pixparity)
endif()
if(TARGET pixparity_recorder)
  install(TARGETS pixparity_recorder DESTINATION ${CMAKE_INSTALL_LIBDIR}/pixparity)
endif()
if(PIXPARITY_BUNDLE)
  install(DIRECTORY ${PIXPARITY_BUNDLE}/ DESTINATION ${CMAKE_INSTALL_LIBDIR}/pixparity)
  set_target_properties(${installed_targets} PROPERTIES INSTALL_RPATH $ORIGIN/../${CMAKE_INSTALL_LIBDIR}/pixparity)
else()
  set_target_properties(${installed_targets} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
endif()

# pixparity_document(FILE FOLDER ARGUMENT...) installs what the program prints for these arguments.
function(pixparity_document file folder)
  add_custom_command(
    OUTPUT documents/${file}
    COMMAND ${CMAKE_COMMAND} -E make_directory documents
    COMMAND pixparity ${ARGN} > documents/${file}
    DEPENDS pixparity
    VERBATIM)
  target_sources(pixparity_documents PRIVATE ${PROJECT_BINARY_DIR}/documents/${file})
  install(FILES ${PROJECT_BINARY_DIR}/documents/${file} DESTINATION ${folder})
endfunction()

if(PIXPARITY_PROGRAM AND (NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR))
  add_custom_target(pixparity_documents ALL)
  pixparity_document(pixparity.1 ${CMAKE_INSTALL_MANDIR}/man1 --man)
  pixparity_document(pixparity ${CMAKE_INSTALL_DATADIR}/bash-completion/completions --completion bash)
  pixparity_document(_pixparity ${CMAKE_INSTALL_DATADIR}/zsh/site-functions --completion zsh)
  pixparity_document(pixparity.fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d --completion fish)
endif()

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/package.cmake)
endif()
