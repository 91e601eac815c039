# What `cpack` makes: one .tar.gz of everything, and a .deb for each component.

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The galley project")
set(CPACK_PACKAGE_VENDOR galley)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
string(TOLOWER "galley-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}" CPACK_PACKAGE_FILE_NAME)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)

set(CPACK_DEBIAN_TOOLS_PACKAGE_NAME galley)
set(CPACK_DEBIAN_TOOLS_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_TOOLS_DESCRIPTION "The programs that cook and show models, textures and shaders.")
set(CPACK_DEBIAN_TOOLS_PACKAGE_SHLIBDEPS ON)
# It is loaded when a cache URL needs it, so no program names it.
set(CPACK_DEBIAN_TOOLS_PACKAGE_DEPENDS libcurl4)

set(CPACK_DEBIAN_RUNTIME_PACKAGE_NAME libgalley-dev)
set(CPACK_DEBIAN_RUNTIME_DESCRIPTION "The loader that a game links, and the CMake package.")
set(CPACK_DEBIAN_RUNTIME_PACKAGE_DEPENDS "libmeshoptimizer-dev, libxxhash-dev, libzstd-dev")
set(CPACK_DEBIAN_RUNTIME_PACKAGE_RECOMMENDS "galley (= ${PROJECT_VERSION})")
set(CPACK_DEBIAN_RUNTIME_PACKAGE_SUGGESTS libvulkan-dev)

set(CPACK_DEBIAN_PIPELINE_PACKAGE_NAME libgalley-pipeline-dev)
set(CPACK_DEBIAN_PIPELINE_DESCRIPTION "The pipeline as a library, for a studio's own importers and processors.")
string(JOIN ", " CPACK_DEBIAN_PIPELINE_PACKAGE_DEPENDS
  "galley (= ${PROJECT_VERSION})" "libgalley-dev (= ${PROJECT_VERSION})"
  glslang-dev glslang-tools libastcenc-dev libcereal-dev libdeflate-dev libdraco-dev libfmt-dev libglm-dev
  libjpeg62-turbo-dev libsimdjson-dev libspirv-cross-c-shared-dev libspng-dev libtbb-dev libwebp-dev
  nlohmann-json3-dev spirv-tools)

include(CPack)
