# Two layouts: `windows` is the zip, and `linux` is what `cmake --install` and the .deb hold.
file(STRINGS "${lua_header}" lua_copyright REGEX "^\\* Copyright" LIMIT_COUNT 1)
string(REGEX REPLACE "^\\* " "" lua_copyright "${lua_copyright}")
file(READ LICENSE mit_terms)
string(REGEX REPLACE ".*\n(Permission is hereby)" "\\1" mit_terms "${mit_terms}")
set(licences "${PROJECT_BINARY_DIR}/generated/THIRD-PARTY.txt")
configure_file(scripts/cmake/third-party.txt.in "${licences}" @ONLY)

function(install_layout component program_directory data_directory documents_directory)
    set(options COMPONENT ${component} ${ARGN})
    install(PROGRAMS "$<TARGET_FILE:swaplab>" "$<TARGET_FILE:swaplab_layer>" DESTINATION ${program_directory} ${options})
    install(DIRECTORY scripts/examples scripts/policies scripts/scenarios scripts/conformance scripts/starter/types
            DESTINATION ${data_directory} ${options})
    install(FILES src/core/swaplab_stamp.h DESTINATION ${data_directory} ${options})
    install(FILES README.md LICENSE "${licences}" DESTINATION ${documents_directory} ${options})
    install(DIRECTORY docs DESTINATION ${documents_directory} ${options})
endfunction()

set(CPACK_GENERATOR ZIP)
if(CMAKE_HOST_WIN32)
    install_layout(windows . . .)
else()
    install_layout(windows . . . EXCLUDE_FROM_ALL)
    install_layout(linux lib/swaplab share/swaplab share/doc/swaplab)
    install(PROGRAMS scripts/lib/installed-swaplab DESTINATION bin RENAME swaplab COMPONENT linux)
    install(PROGRAMS scripts/lib/launch scripts/lib/keep-desktop scripts/lib/pin-heap scripts/lib/add-second-monitor
            scripts/lib/forward-signals
            DESTINATION lib/swaplab COMPONENT linux)
    install(FILES scripts/lib/openbox.xml scripts/lib/dual-monitors.conf scripts/lib/virtual-desktop.reg
            DESTINATION lib/swaplab COMPONENT linux)
    list(APPEND CPACK_GENERATOR DEB)
    # The build is for Windows, whose default prefix means nothing here.
    if(CMAKE_INSTALL_PREFIX_INITIALIZED_TO_DEFAULT)
        set(CMAKE_INSTALL_PREFIX /usr/local CACHE PATH "Where cmake --install puts swaplab" FORCE)
    endif()
endif()

file(STRINGS scripts/lib/setup.sh run_packages REGEX "^run_packages=")
string(REGEX REPLACE "^run_packages=\\((.*)\\)" "\\1" run_packages "${run_packages}")
string(REPLACE " " ", " CPACK_DEBIAN_PACKAGE_DEPENDS "${run_packages}")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "xserver-xorg-video-dummy, x11-xserver-utils, vulkan-validationlayers")
set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE amd64)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_PACKAGE_CONTACT "The swaplab maintainers")
set(CPACK_PACKAGE_DESCRIPTION "Scripts resize a real Direct3D 12 window, take it fullscreen, pace its frames and test it. It runs under Wine.")
set(CPACK_PACKAGE_FILE_NAME swaplab-${PROJECT_VERSION}-windows-x64)
set(CPACK_PROJECT_CONFIG_FILE "${CMAKE_CURRENT_LIST_DIR}/package-layout.cmake")
include(CPack)
