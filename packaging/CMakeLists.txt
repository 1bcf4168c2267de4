# Four components, each a .deb: the CLI needs no GUI library, and neither it nor the window needs libclang or MPI.
include(GNUInstallDirs)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
function(assay_install_program name component)
    set(page "${CMAKE_CURRENT_BINARY_DIR}/${name}.1.gz")
    add_custom_command(OUTPUT "${page}"
        COMMAND Python3::Interpreter "${PROJECT_SOURCE_DIR}/tools/make_man_page.py" $<TARGET_FILE:${name}> "${page}"
        DEPENDS ${name} ../tools/make_man_page.py
        VERBATIM)
    add_custom_target(${name}-man-page ALL DEPENDS "${page}")
    install(TARGETS ${name} COMPONENT ${component})
    install(FILES "${page}" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1" COMPONENT ${component})
endfunction()

assay_install_program(assay-cli cli)
# Where the archive keeps its libraries. Unlike a RUNPATH, an RPATH also serves those that they need.
set_target_properties(assay-cli PROPERTIES INSTALL_RPATH "$ORIGIN/../lib/assay")
set_property(TARGET assay-cli APPEND PROPERTY LINK_OPTIONS LINKER:--disable-new-dtags)
install(DIRECTORY ../resources/example DESTINATION share/assay COMPONENT cli)
install(FILES ../resources/ppu/ppu_timeline.cuh ../resources/ppu/recorder_example.cu
    DESTINATION include/assay COMPONENT cli)
install(FILES assay-cli.bash DESTINATION share/bash-completion/completions RENAME assay-cli COMPONENT cli)
install(FILES ../LICENSE ../README.md ../CHANGELOG.md DESTINATION share/doc/assay COMPONENT cli)
install(DIRECTORY ../docs DESTINATION share/doc/assay COMPONENT cli)

assay_install_program(assay window)
install(FILES org.assay.Assay.desktop DESTINATION share/applications COMPONENT window)
install(FILES org.assay.Assay.metainfo.xml DESTINATION share/metainfo COMPONENT window)
install(FILES org.assay.Assay.xml DESTINATION share/mime/packages COMPONENT window)
install(FILES ../resources/icons/logo.svg DESTINATION share/icons/hicolor/scalable/apps RENAME org.assay.Assay.svg
    COMPONENT window)

# The licences of what is compiled in. Linked libraries bring their own.
foreach(package IN ITEMS bootstrap-icons libcli11-dev libeigen3-dev libexpected-dev libprotozero-dev nlohmann-json3-dev)
    install(FILES /usr/share/doc/${package}/copyright DESTINATION share/doc/assay/licences RENAME ${package}
        COMPONENT cli OPTIONAL)
endforeach()

set(CPACK_GENERATOR DEB)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_PACKAGE_CONTACT "The Assay maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Workbench for accelerator captures")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(same_cli "assay-cli (= ${PROJECT_VERSION})")

set(CPACK_DEBIAN_CLI_PACKAGE_NAME assay-cli)
set(CPACK_DEBIAN_CLI_DESCRIPTION "The command-line program, the manual and the example.")
set(CPACK_DEBIAN_CLI_PACKAGE_SUGGESTS "assay, assay-llk-clang, assay-mpi")
set(CPACK_DEBIAN_CLI_PACKAGE_REPLACES "assay (<< 0.2.0)")
set(CPACK_DEBIAN_CLI_PACKAGE_BREAKS "assay (<< 0.2.0)")

set(CPACK_DEBIAN_WINDOW_PACKAGE_NAME assay)
set(CPACK_DEBIAN_WINDOW_DESCRIPTION "The window.")
set(CPACK_DEBIAN_WINDOW_PACKAGE_DEPENDS
    "${same_cli}, qt6-qpa-plugins, fonts-inter, fonts-dejavu-core, fonts-noto-color-emoji, fonts-wqy-microhei")

set(CPACK_DEBIAN_CLANG_PACKAGE_NAME assay-llk-clang)
set(CPACK_DEBIAN_CLANG_DESCRIPTION "Extraction of LLK fact bases from source, through libclang.")
set(CPACK_DEBIAN_CLANG_PACKAGE_DEPENDS "${same_cli}, libclang-common-19-dev, g++")

set(CPACK_DEBIAN_MPI_PACKAGE_NAME assay-mpi)
set(CPACK_DEBIAN_MPI_DESCRIPTION "The analysis of many ranks, across a cluster.")
set(CPACK_DEBIAN_MPI_PACKAGE_RECOMMENDS openmpi-bin) # for mpirun
include(CPack)

add_custom_target(assay-archive
    COMMAND "${CMAKE_COMMAND}" "-DBUILD=${PROJECT_BINARY_DIR}"
            "-DNAME=assay-cli-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}" -P "${CMAKE_CURRENT_SOURCE_DIR}/archive.cmake"
    DEPENDS assay-cli-man-page
    VERBATIM)
