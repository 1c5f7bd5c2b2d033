# Each dependency is found where it is installed. Failing that it comes from upstream, by a pinned hash.
include(FetchContent)
if(POLICY CMP0135)
    cmake_policy(SET CMP0135 NEW)
endif()

function(fetch name url sha256 result)
    # A directory that does not exist keeps the dependency's own CMake project out of this one.
    FetchContent_Declare(${name} URL "${url}" URL_HASH SHA256=${sha256} SOURCE_SUBDIR none)
    FetchContent_MakeAvailable(${name})
    set(${result} "${${name}_SOURCE_DIR}" PARENT_SCOPE)
endfunction()

# jsmn. Only its own header is exposed: the rest of the build machine's headers are not for Windows.
find_path(JSMN_HEADERS jsmn.h PATHS /usr/include /usr/local/include NO_CMAKE_FIND_ROOT_PATH)
set(jsmn_include "${JSMN_HEADERS}")
if(NOT jsmn_include)
    fetch(jsmn_upstream https://github.com/zserge/jsmn/archive/refs/tags/v1.1.0.tar.gz
          5f0913a10657fe7ec8d5794ccf00a01000e3e1f2f1e1f143c34a0f7b47edcb38 jsmn_include)
endif()
file(COPY "${jsmn_include}/jsmn.h" DESTINATION "${PROJECT_BINARY_DIR}/jsmn")
add_library(jsmn INTERFACE)
target_include_directories(jsmn SYSTEM INTERFACE "${PROJECT_BINARY_DIR}/jsmn")

# The native build is src/core, which needs nothing more.
if(NOT WIN32)
    return()
endif()

# Lua: a library for the target if there is one, else the distribution's source package, else upstream.
set(SWAPLAB_LUA_SOURCE "" CACHE PATH "An unpacked Lua 5.4 source directory")
if(NOT SWAPLAB_LUA_SOURCE AND NOT CMAKE_CROSSCOMPILING)
    find_package(Lua 5.4 EXACT QUIET)
endif()
if(LUA_FOUND)
    add_library(lua INTERFACE)
    target_include_directories(lua SYSTEM INTERFACE "${LUA_INCLUDE_DIR}")
    target_link_libraries(lua INTERFACE ${LUA_LIBRARIES})
    set(lua_header "${LUA_INCLUDE_DIR}/lua.h")
else()
    set(lua_source "${SWAPLAB_LUA_SOURCE}")
    if(NOT lua_source AND CMAKE_HOST_UNIX)
        execute_process(COMMAND "${CMAKE_CURRENT_LIST_DIR}/../lib/lua-source" OUTPUT_VARIABLE lua_source
                        OUTPUT_STRIP_TRAILING_WHITESPACE)
    endif()
    if(NOT lua_source)
        fetch(lua_upstream https://www.lua.org/ftp/lua-5.4.7.tar.gz
              9fbf5e28ef86c69858f6d3d34eccc32e911c1a28b4120ff3e84aaa70cfbf1e30 lua_source)
    endif()
    file(GLOB lua_files "${lua_source}/src/*.c")
    list(FILTER lua_files EXCLUDE REGEX "/luac?\\.c$")
    add_library(lua STATIC ${lua_files})
    target_include_directories(lua SYSTEM PUBLIC "${lua_source}/src")
    if(MINGW)
        # Every yield is a longjmp. This keeps it from unwinding frame by frame: Lua's have nothing to clean up.
        target_compile_options(lua PRIVATE -U__SEH__)
    endif()
    # Debian's luaconf.h includes a header that only its own build makes.
    file(CONFIGURE OUTPUT generated/lua/lua5.4-deb-multiarch.h CONTENT "#define DEB_HOST_MULTIARCH \"\"\n")
    target_include_directories(lua SYSTEM PUBLIC "${PROJECT_BINARY_DIR}/generated/lua")
    set(lua_header "${lua_source}/src/lua.h")
endif()

# DirectX-Headers. Only its own directory is exposed: the rest of the build machine's headers are not for Windows.
find_path(DIRECTX_HEADERS directx/d3d12.h PATHS /usr/include /usr/local/include NO_CMAKE_FIND_ROOT_PATH)
set(directx_include "${DIRECTX_HEADERS}")
if(NOT directx_include)
    fetch(directx_upstream https://github.com/microsoft/DirectX-Headers/archive/refs/tags/v1.606.4.tar.gz
          fa95f9ab7cd6111a4cbff91f5b440bf79b38179403c9eef22438065b8b08d303 directx_source)
    set(directx_include "${directx_source}/include")
endif()
file(COPY "${directx_include}/directx" DESTINATION "${PROJECT_BINARY_DIR}/directx-headers")
add_library(directx_headers INTERFACE)
target_include_directories(directx_headers SYSTEM INTERFACE "${PROJECT_BINARY_DIR}/directx-headers")

# Sets `result` to the directory that holds a Lua library's `file`. In upstream's archive that is `directory`.
function(find_lua_library result file directory url sha256)
    find_path(${result}_INSTALLED ${file} PATHS /usr/share/lua/5.4 /usr/local/share/lua/5.4 NO_CMAKE_FIND_ROOT_PATH)
    set(found "${${result}_INSTALLED}")
    if(NOT found)
        fetch(${result} "${url}" ${sha256} source)
        set(found "${source}/${directory}")
    endif()
    set(${result} "${found}" PARENT_SCOPE)
endfunction()

find_lua_library(argparse argparse.lua src https://github.com/luarocks/argparse/archive/refs/tags/0.7.1.tar.gz
                 d344e49404c3e7b3e7fa4fe6741c106f25909d9b24923cb08dcceda1f9754809)
find_lua_library(luassert luassert/init.lua src https://github.com/lunarmodules/luassert/archive/refs/tags/v1.9.0.tar.gz
                 1db0fabf1bd87392860375b89a8a37d17b687325c988be0df8c42e7e96e7ed73)
find_lua_library(say say/init.lua src https://github.com/lunarmodules/say/archive/refs/tags/v1.4.1.tar.gz
                 ce07547ca49ef42cc799e2a30b3c65ce77039978e32e7961799a252d61a56486)
find_lua_library(dkjson dkjson.lua . http://dkolf.de/dkjson-lua/dkjson-2.6.tar.gz
                 bd07ee4eb398aed6cf36f92423845399a5b46c15090990cc90e56d07c46f9773)
if(luassert_INSTALLED)
    string(APPEND luassert /luassert)
endif()

# Chart.js is published through npm.
find_file(CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js NO_CMAKE_FIND_ROOT_PATH)
set(chart_js "${CHART_JS}")
if(NOT chart_js)
    find_program(NPM NAMES npm.cmd npm REQUIRED)
    execute_process(COMMAND "${NPM}" pack --silent chart.js@3.9.1 WORKING_DIRECTORY "${PROJECT_BINARY_DIR}"
                    OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
    fetch(chart_upstream "${PROJECT_BINARY_DIR}/chart.js-3.9.1.tgz"
          111e0751796f087a51e94dfed910ccfb1278fd30e584a6e48514dba9ae7e72c6 chart_source)
    set(chart_js "${chart_source}/dist/chart.min.js")
endif()
