#pragma once

#include "weir-list-reader.h"

G_BEGIN_DECLS

/* Numbered strings in a temporary file, for a workbook's, which are too many for memory. */
typedef struct _WeirStringFile WeirStringFile;

WeirStringFile *weir_string_file_new (WeirListReader *reader);
void weir_string_file_free (WeirStringFile *self);

/* Returns its number, from 0. */
guint weir_string_file_add (WeirStringFile *self, const char *text);

/* Empty for a number that there is none for. */
char *weir_string_file_dup (WeirStringFile *self, guint64 number);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeirStringFile, weir_string_file_free)

G_END_DECLS
