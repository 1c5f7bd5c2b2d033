# clang links with MinGW's libgcc, whose directory it cannot find under Debian's name for it.
execute_process(COMMAND x86_64-w64-mingw32-gcc -print-libgcc-file-name OUTPUT_VARIABLE libgcc OUTPUT_STRIP_TRAILING_WHITESPACE)
cmake_path(GET libgcc PARENT_PATH libgcc_directory)
set(CMAKE_EXE_LINKER_FLAGS_INIT "-L${libgcc_directory}")
set(CMAKE_MODULE_LINKER_FLAGS_INIT "${CMAKE_EXE_LINKER_FLAGS_INIT}")
