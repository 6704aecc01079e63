// A program with a German locale that uses the DLL, which finds its worker beside itself.
#include <capsdump.h>
#include <locale.h>
#include <stdio.h>

int main(void)
{
    setlocale(LC_ALL, "German");
    capsdump_options *options = capsdump_options_new();
    capsdump_options_set(options, "require", "lineWidthGranularity=0.5");
    capsdump_report *report;
    capsdump_status captured = capsdump_capture(options, &report);
    printf("captured %d, checked %d, half is %.1f\n", captured,
           capsdump_check(report, NULL, 0, options, NULL), 0.5);
    capsdump_report_free(report);
    capsdump_options_free(options);
    return 0;
}
