#pragma once

#include "weir-list-reader.h"

G_BEGIN_DECLS

/* A WeirScript follows the shell commands in a text. The text may be a whole script, or have a few
 * wget lines among other lines. */
typedef struct _WeirScript WeirScript;

/* Returns whether the text that starts with @sample has "#!", or lines that call a downloader. */
gboolean weir_script_detect (const char *sample);

WeirScript *weir_script_new (WeirListReader *reader, const char *sample);
void weir_script_free (WeirScript *script);
/* Returns whether the text is a script from start to end. */
gboolean weir_script_is_shell (WeirScript *script);
/* Reads a trimmed line. Returns FALSE if the line is ordinary text, which the caller should
 * read. */
gboolean weir_script_read_line (WeirScript *script, guint64 line, const char *text);
/* Reads a command that still waits for its next line. */
void weir_script_finish (WeirScript *script);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeirScript, weir_script_free)

G_END_DECLS
