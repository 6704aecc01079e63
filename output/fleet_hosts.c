// The hosts that fail, as a list for scontrol, kubectl or ansible --limit.
#include <ctype.h>

#include "base/strings.h"
#include "fleet_output.h"
#include "fleet_wording.h"

// To those tools or to a shell, a comma, a star, a space or a leading dash would make one name mean other
// hosts, or an option. Such a character becomes %XX, which names no host and so only gets an error.
static void print_host_word(Sink *out, const char *name)
{
    bool means_every_host = equals_in_any_case(name, "all");
    for (const char *at = name; *at;) {
        unsigned char byte = (unsigned char)*at;
        size_t control = control_length(at);
        if (!control && !means_every_host &&
            (byte > 0x7f || isalnum(byte) || (at != name && strchr("-._", byte))))
            sink_char(out, *at++);
        else
            for (size_t length = OR_ELSE(control, 1); length; length--)
                sink_printf(out, "%%%02X", (unsigned char)*at++);
    }
    sink_char(out, '\n');
}

void render_fleet_hosts(Printer *printer, Json *audit)
{
    FindingsByHost hosts = findings_by_host(printer->arena, audit);
    FOR_EACH (each, hosts) {
        // A glob of the policy that matches nothing names no host.
        bool is_listed =
            each->host ? yyjson_is_true(JSON_AT(each->host, "fails")) : !strpbrk(each->name, "*?[");
        if (is_listed)
            print_host_word(printer->out, OR_ELSE(JSON_STRING(each->host, "alias"), each->name));
    }
}
