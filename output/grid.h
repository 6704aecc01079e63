// Text in columns that line up.
#pragma once

#include "printer.h"

typedef struct {
    Printer *printer;
    const char *alignment; // 'l' or 'r' for each column; the last letter holds for any further ones
    VECTOR(Names) rows;    // the first is the headings
} Grid;

void grid_add(Grid *grid, const char *cell);
// Adds several cells as a row of their own, to which more may be added.
#define GRID_ROW(grid, ...) grid_add_row(grid, (const char *const[]){__VA_ARGS__, NULL})
void grid_add_row(Grid *grid, const char *const *cells);
void print_grid(const Grid *grid, size_t margin);
