// Renderers for the documents of `survey`.
#pragma once

#include "printer.h"

// The summary cuts long lists short.
void render_survey_summary(Printer *printer, Json *survey);
void render_survey_text(Printer *printer, Json *survey);
void render_survey_csv(Printer *printer, Json *survey);
void render_survey_ndjson(Printer *printer, Json *survey);
void render_survey_page(Printer *printer, Json *page_document);
