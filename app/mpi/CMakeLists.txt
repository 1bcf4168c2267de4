# Only this program needs MPI, and it is left out where there is none.
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)
if(NOT MPI_CXX_FOUND)
    return()
endif()

add_executable(assay-mpi main.cpp ../cli/trace/ranks.cpp)
target_link_libraries(assay-mpi PRIVATE assay_cli_base assay_trace MPI::MPI_CXX)
install(TARGETS assay-mpi COMPONENT mpi)
