add_subdirectory(core)

add_library(assay_analysis STATIC kinds.cpp kinds.h workspace_kind.cpp workspace_kind.h)
target_link_libraries(assay_analysis PRIVATE PkgConfig::re2)
foreach(area IN ITEMS trace findings ppu llk plan spill)
    add_subdirectory(${area})
    target_link_libraries(assay_analysis PUBLIC assay_${area})
endforeach()
