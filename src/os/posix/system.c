// The machine, the user, the environment, the clock and text conversion.
#include <errno.h>
#include <iconv.h>
#include <locale.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#include "os/os.h"

#ifdef __APPLE__
#include <xlocale.h>
const OsPlatform os_platform = OS_MACOS;
#else
#include <sys/auxv.h>
const OsPlatform os_platform = OS_LINUX;
#endif

void os_identify(OsIdentity *identity)
{
    struct utsname system = {0};
    uname(&system);
    snprintf(identity->host, sizeof identity->host, "%s", system.nodename);
    snprintf(identity->system, sizeof identity->system, "%s", system.sysname);
    snprintf(identity->kernel, sizeof identity->kernel, "%s", system.release);
    snprintf(identity->processor, sizeof identity->processor, "%s", system.machine);
}

bool os_account(OsAccount *account)
{
    struct passwd entry, *found = NULL;
    char texts[2 * OS_PATH_SIZE];
    getpwuid_r(getuid(), &entry, texts, sizeof texts, &found);
    snprintf(account->name, sizeof account->name, "%s", found ? found->pw_name : "");
    snprintf(account->home.text, sizeof account->home.text, "%s", found ? found->pw_dir : "");
    return found;
}

bool os_is_elevated(void)
{
#ifdef __APPLE__
    return issetugid();
#else
    return getauxval(AT_SECURE);
#endif
}

const char *os_variable(const char *name)
{
    return getenv(name);
}

void os_set_variable(const char *name, const char *value)
{
    if (value)
        setenv(name, value, true);
    else
        unsetenv(name);
}

double os_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void os_in_plain_locale(void (*work)(void *context), void *context)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0), hosts = uselocale(plain);
    work(context);
    uselocale(hosts);
    if (plain)
        freelocale(plain);
}

ptrdiff_t os_utf16_to_utf8(const void *bytes, size_t size, bool is_big_endian, char *out)
{
    iconv_t converter = iconv_open("UTF-8", is_big_endian ? "UTF-16BE" : "UTF-16LE");
    if ((intptr_t)converter == -1)
        return -1;
    char *in = (char *)bytes, *end = out;
    size_t room = size / 2 * 3;
    bool is_whole = iconv(converter, &in, &size, &end, &room) != (size_t)-1;
    iconv_close(converter);
    return is_whole ? end - out : -1;
}

bool os_open_window(MAYBE_UNUSED int side, MAYBE_UNUSED OsWindow *window)
{
    errno = ENOSYS;
    return false;
}
