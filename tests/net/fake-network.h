#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/* Stands in for DNS and for the desktop's proxy settings, so that nothing leaves the machine.
 *
 *   missing.test   does not exist
 *   flaky.test     fails for now
 *   silent.test    never gets an answer
 *   any other      is 127.0.0.1
 *
 * The desktop names no proxy, but counts how often it is asked. */
void fake_network_install (void);
guint fake_network_count_proxy_lookups (void);
gboolean fake_network_is_waiting (void);

G_END_DECLS
