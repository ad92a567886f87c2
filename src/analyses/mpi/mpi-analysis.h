/* mpi-analysis.h: how unevenly the ranks of an MPI program share the work of each step. */
#pragma once

#include "output.h"

/* It writes a segment for each stay of a rank in a step, from the start of its work until it leaves the collective. */
extern const WeftAnalysis weft_mpi_analysis;

typedef enum {
    WEFT_MPI_CYCLE, /* counts collectives from 0; unlike a step's own number it never repeats */
    WEFT_MPI_STEP,
    WEFT_MPI_RANK,
    WEFT_MPI_ARRIVAL,
    WEFT_MPI_COMPUTE, /* null if the work began before the trace */
    WEFT_MPI_TID,     /* null if the trace does not tell */
    WEFT_MPI_CPU,     /* at its arrival; or WEFT_NO_CPU */
    WEFT_MPI_TRACE,   /* counts the traces that the analysis reads */
    WEFT_N_MPI_FIELDS,
} WeftMpiField;

extern const WeftOutput weft_mpi_imbalance_output;
extern const WeftOutput weft_mpi_ranks_output;
