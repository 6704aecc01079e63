// Pairs the rows of two lists whose order means nothing, such as two answers to one query.
#pragma once

#include "model/view.h"

typedef struct {
    const char *label;     // what stands for the row's index in a path, or NULL
    Reading before, after; // the row, or of a query's row its answer
    bool is_in_both;
} RowPair;

typedef VECTOR(RowPair) RowPairs;

typedef struct {
    const DeviceView *view;
    Json *list;
} RowList;

// Only the pairs that differ, and the rows without a partner. It sorts, so long lists are quick too.
RowPairs pair_rows(Arena *arena, RowList before, RowList after);

typedef VECTOR(Json *) ItemList;

// Likewise for lists of names or numbers: the items that `other` lacks, in their order.
ItemList items_not_in(Arena *arena, Json *list, Json *other);
