#include "paragraph.h"

#include "base/strings.h"

enum { USUAL_WIDTH = 100, NARROWEST = 40 };

Paragraph begin_paragraph(Printer *printer, size_t margin, Style style, const char *label, size_t indent)
{
    bool is_narrow = printer->width >= NARROWEST && printer->width < USUAL_WIDTH;
    size_t used = margin + strlen(label);
    print_spaces(printer, margin);
    print_text(printer, style, label);
    print_spaces(printer, used < indent ? indent - used : 1);
    return (Paragraph){printer, indent, indent, is_narrow ? printer->width : USUAL_WIDTH};
}

void add_piece(Paragraph *paragraph, Style style, const char *text, const char *ending)
{
    size_t length = strlen(text) + strlen(ending);
    if (paragraph->column > paragraph->indent && paragraph->column + 1 + length > paragraph->width) {
        print_newline(paragraph->printer);
        print_spaces(paragraph->printer, paragraph->indent);
        paragraph->column = paragraph->indent;
    } else if (paragraph->column > paragraph->indent) {
        print_spaces(paragraph->printer, 1);
        paragraph->column++;
    }
    print_text(paragraph->printer, style, text);
    print_text(paragraph->printer, STYLE_PLAIN, ending);
    paragraph->column += length;
}

void add_words(Paragraph *paragraph, Style style, const char *text)
{
    Names words = split(paragraph->printer->arena, text, " ");
    FOR_EACH (word, words)
        add_piece(paragraph, style, *word, "");
}
