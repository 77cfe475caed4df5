#pragma once

#include "weir-list-reader.h"
#include "weir-shell.h"

G_BEGIN_DECLS

/* Returns whether @program, a name or a path, is wget, curl or aria2c. */
gboolean weir_downloader_args_is_downloader (const char *program);
/* Adds what the command in @words would download, under the names it would give. The nullable
 * @loop_variables stand for URLs that are listed elsewhere, so they are not refused. */
void weir_downloader_args_read (WeirListReader *reader,
                                guint64 line,
                                const WeirWord *words,
                                guint n_words,
                                GStrv loop_variables);
void weir_downloader_args_refuse_variable (WeirListReader *reader, guint64 line, const char *text);

G_END_DECLS
