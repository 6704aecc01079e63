#include "capture/capture.h"

#include "report/report.h"

Draft *capture_report(Arena *arena, Drafts *drafts, const CaptureRequest *request, Error *error)
{
    (void)arena, (void)request, (void)error;
    return report_draft(drafts);
}
