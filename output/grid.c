#include "grid.h"

enum { GAP = 2, WIDEST_COLUMN = 60 }; // a longer cell pushes the rest of its row along

void grid_add(Grid *grid, const char *cell)
{
    PUSH(grid->printer->arena, grid->rows.items[grid->rows.count - 1], cell);
}

void grid_add_row(Grid *grid, const char *const *cells)
{
    PUSH(grid->printer->arena, grid->rows, (Names){0});
    for (; *cells; cells++)
        grid_add(grid, *cells);
}

static size_t character_count(const char *text)
{
    size_t count = 0;
    for (; *text; text++)
        count += ((unsigned char)*text & 0xc0) != 0x80;
    return count;
}

void print_grid(const Grid *grid, size_t margin)
{
    Printer *printer = grid->printer;
    size_t column_count = grid->rows.items[0].count, last_letter = strlen(grid->alignment) - 1;
    size_t *widths = ARENA_ARRAY(printer->arena, size_t, column_count);
    FOR_EACH (row, grid->rows)
        for (size_t i = 0; i < row->count && i < column_count; i++) {
            size_t width = character_count(row->items[i]);
            widths[i] = width > widths[i] && width <= WIDEST_COLUMN ? width : widths[i];
        }
    FOR_EACH (row, grid->rows) {
        size_t owed = margin; // spaces, which are printed only if text follows them
        for (size_t i = 0; i < row->count && i < column_count; i++) {
            size_t width = character_count(row->items[i]),
                   padding = width < widths[i] ? widths[i] - width : 0;
            bool is_right = grid->alignment[i < last_letter ? i : last_letter] == 'r';
            owed += is_right ? padding : 0;
            if (width) {
                print_spaces(printer, owed);
                print_text(printer, row == grid->rows.items ? STYLE_DIM : STYLE_PLAIN, row->items[i]);
                owed = 0;
            }
            owed += GAP + (is_right ? 0 : padding);
        }
        print_newline(printer);
    }
}
