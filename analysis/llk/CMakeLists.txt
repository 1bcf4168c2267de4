assay_optimise_for_build_time()

assay_sources(files audit check extract facts publish review)
file(GLOB top_files CONFIGURE_DEPENDS *.cpp *.h)
add_library(assay_llk STATIC ${top_files} ${files})
target_include_directories(assay_llk PRIVATE "${PROJECT_BINARY_DIR}")
target_link_libraries(assay_llk PUBLIC assay_core PRIVATE nlohmann_json::nlohmann_json simdjson::simdjson)
target_precompile_headers(assay_llk PRIVATE <filesystem> <fmt/format.h> <functional> <map> <ranges> <set> <tl/expected.hpp>)
assay_embed_texts(llk_resources llk/*.json llk/*.tsv)

# What runs for every fact.
set_source_files_properties(audit/audit_writer.cpp check/ops.cpp facts/fact_base.cpp facts/fact_reader.cpp
    PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3> SKIP_PRECOMPILE_HEADERS ON)

# Extraction is optional, and only this program needs libclang.
option(ASSAY_LIBCLANG "Build the LLK extractor if libclang is installed" ON)
find_library(LIBCLANG_LIBRARY NAMES clang-19 clang HINTS /usr/lib/llvm-19/lib)
find_path(LIBCLANG_HEADERS clang-c/Index.h HINTS /usr/lib/llvm-19/include)
if(ASSAY_LIBCLANG AND LIBCLANG_LIBRARY AND LIBCLANG_HEADERS)
    assay_sources(extractor_files clang)
    add_executable(assay-llk-clang ${extractor_files} facts/tokens.cpp)
    target_include_directories(assay-llk-clang PRIVATE "${PROJECT_SOURCE_DIR}")
    target_include_directories(assay-llk-clang SYSTEM PRIVATE "${LIBCLANG_HEADERS}")
    target_link_libraries(assay-llk-clang PRIVATE nlohmann_json::nlohmann_json "${LIBCLANG_LIBRARY}")
    add_dependencies(assay_llk assay-llk-clang)
    install(TARGETS assay-llk-clang COMPONENT clang)
else()
    message(STATUS "Without libclang 19, Assay audits LLK fact bases but cannot extract them")
endif()
