#include "base/dates.h"

#include <ctype.h>
#include <string.h>

enum { MINUTE = 60, HOUR = 60 * MINUTE, DAY = 24 * HOUR, FIRST_YEAR = 1970, LAST_YEAR = 9999 };

static int days_in_month(int year, int month)
{
    static const int DAYS[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    return DAYS[month - 1] + (month == 2 && year % 4 == 0 && (year % 100 || year % 400 == 0));
}

static int64_t days_before(int year, int month)
{
    enum { LEAP_DAYS_BEFORE_1970 = 477 };
    int past = year - 1;
    int64_t days = 365 * (year - FIRST_YEAR) + past / 4 - past / 100 + past / 400 - LEAP_DAYS_BEFORE_1970;
    for (int earlier = 1; earlier < month; earlier++)
        days += days_in_month(year, earlier);
    return days;
}

// Passes one of the characters in `before`, if there are any, and so many digits. -1 if they are not there.
static int take_number(const char **text, const char *before, int digits)
{
    if (*before && (!**text || !strchr(before, *(*text)++)))
        return -1;
    int number = 0;
    for (; digits && isdigit((unsigned char)**text); digits--)
        number = number * 10 + *(*text)++ - '0';
    return digits ? -1 : number;
}

bool parse_time(const char *text, int64_t *seconds)
{
    if (!text)
        return false;
    int year = take_number(&text, "", 4), month = take_number(&text, "-", 2),
        day = take_number(&text, "-", 2);
    if (year < FIRST_YEAR || month < 1 || month > 12 || day < 1 || day > days_in_month(year, month))
        return false;
    *seconds = (days_before(year, month) + day - 1) * DAY;
    if (!*text)
        return true;
    int hour = take_number(&text, "T ", 2), minute = take_number(&text, ":", 2),
        second = take_number(&text, ":", 2);
    if (hour < 0 || hour > 23 || minute < 0 || minute > 59 || second < 0 || second > 60)
        return false;
    text += strspn(text, ".0123456789");
    int sign = *text == '-' ? -1 : 1, offset_hours = 0, offset_minutes = 0;
    if (*text == '+' || *text == '-') {
        offset_hours = take_number(&text, "+-", 2);
        offset_minutes = take_number(&text, *text == ':' ? ":" : "", 2);
    }
    *seconds += (hour - sign * offset_hours) * HOUR + (minute - sign * offset_minutes) * MINUTE + second;
    return offset_hours >= 0 && offset_minutes >= 0 && !text[*text == 'Z'];
}

const char *time_text(Arena *arena, int64_t seconds)
{
    int year = FIRST_YEAR, month = 1, in_day = (int)(seconds % DAY);
    while (year < LAST_YEAR && days_before(year + 1, 1) <= seconds / DAY)
        year++;
    while (month < 12 && days_before(year, month + 1) <= seconds / DAY)
        month++;
    return arena_printf(arena, "%04d-%02d-%02dT%02d:%02d:%02dZ", year, month,
                        (int)(seconds / DAY - days_before(year, month)) + 1, in_day / HOUR,
                        in_day % HOUR / MINUTE, in_day % MINUTE);
}
