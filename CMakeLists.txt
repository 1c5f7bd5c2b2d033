cmake_minimum_required(VERSION 3.25)
project(swaplab VERSION 0.1.0 DESCRIPTION "A Direct3D 12 swap-chain laboratory, scripted in Lua" LANGUAGES C)

option(SWAPLAB_WERROR "Treat warnings as errors" OFF)
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_MSVC_RUNTIME_LIBRARY "MultiThreaded$<$<CONFIG:Debug>:Debug>")

# How all of our own C is compiled.
add_library(swaplab_options INTERFACE)
target_include_directories(swaplab_options INTERFACE src)
if(MSVC)
    # 4201, 4204 and 4221 call C11's nameless unions and non-constant initialisers extensions.
    target_compile_options(swaplab_options INTERFACE /W3 /utf-8 /wd4201 /wd4204 /wd4221 $<$<BOOL:${SWAPLAB_WERROR}>:/WX>)
    target_compile_definitions(swaplab_options INTERFACE _CRT_SECURE_NO_WARNINGS)
else()
    target_compile_options(swaplab_options INTERFACE -Wall -Wextra -Wshadow -Wvla -Wstrict-prototypes
                           -Wmissing-prototypes -Wpointer-arith $<$<BOOL:${SWAPLAB_WERROR}>:-Werror>)
endif()

include(scripts/cmake/dependencies.cmake)

file(GLOB core_sources CONFIGURE_DEPENDS src/core/*.c)
add_library(swaplab_core STATIC ${core_sources})
target_link_libraries(swaplab_core PUBLIC swaplab_options jsmn $<$<NOT:$<BOOL:${WIN32}>>:m>)

if(NOT WIN32)
    enable_testing()
    add_subdirectory(tests/unit)
    return()
endif()

enable_language(RC)
include(scripts/cmake/embed.cmake)

add_library(swaplab_windows INTERFACE)
target_compile_definitions(swaplab_windows INTERFACE COBJMACROS WIN32_LEAN_AND_MEAN _WIN32_WINNT=0x0A00
                           NTDDI_VERSION=0x0A000006)
target_link_libraries(swaplab_windows INTERFACE swaplab_options directx_headers d3d12 dxgi d3dcompiler uuid)
if(MSVC)
    target_link_options(swaplab_windows INTERFACE /MANIFEST:NO) # it is among the resources
else()
    target_link_options(swaplab_windows INTERFACE -static $<$<CONFIG:Release>:-s>)
endif()

file(GLOB host_sources CONFIGURE_DEPENDS src/win/*.c src/compat/*.c src/dxgi/*.c src/gpu/*.c src/gpu/*/*.c src/host/*.c
     src/api/*.c)
list(FILTER host_sources EXCLUDE REGEX "/api/main\\.c$")
add_library(swaplab_host STATIC ${host_sources})
target_include_directories(swaplab_host PUBLIC "${PROJECT_BINARY_DIR}/generated")
target_compile_definitions(swaplab_host PUBLIC SWAPLAB_VERSION="${PROJECT_VERSION}")
target_link_libraries(swaplab_host PUBLIC swaplab_core swaplab_windows lua dwmapi shcore windowscodecs)

add_library(swaplab_resources OBJECT "${resource_script}")
# MSVC's linker finds the C runtime through compiled objects, so the program needs a source of its own.
add_executable(swaplab src/api/main.c $<TARGET_OBJECTS:swaplab_resources>)
target_link_libraries(swaplab PRIVATE swaplab_host)

file(GLOB_RECURSE layer_sources CONFIGURE_DEPENDS src/layer/*.c)
add_library(swaplab_layer MODULE ${layer_sources})
set_target_properties(swaplab_layer PROPERTIES PREFIX "")
target_link_libraries(swaplab_layer PRIVATE swaplab_host)
if(NOT MSVC)
    target_link_options(swaplab_layer PRIVATE -Wl,--exclude-all-symbols)
endif()
add_dependencies(swaplab swaplab_layer)

include(scripts/cmake/test-programs.cmake)
include(scripts/cmake/package.cmake)
