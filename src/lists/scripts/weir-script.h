#pragma once

#include "weir-list-reader.h"

G_BEGIN_DECLS

/* Follows the shell commands in a text: all of a script, or a few wget lines among others. */
typedef struct _WeirScript WeirScript;

/* Whether the text that starts with @sample has "#!", or lines that call a downloader. */
gboolean weir_script_detect (const char *sample);

WeirScript *weir_script_new (WeirListReader *reader, const char *sample);
void weir_script_free (WeirScript *script);
/* Whether the text is a script from start to end. */
gboolean weir_script_is_shell (WeirScript *script);
/* Takes a trimmed line. Returns FALSE if it is ordinary text, for the caller to read. */
gboolean weir_script_read_line (WeirScript *script, guint64 line, const char *text);
/* Reads a command that still waits for its next line. */
void weir_script_finish (WeirScript *script);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeirScript, weir_script_free)

G_END_DECLS
