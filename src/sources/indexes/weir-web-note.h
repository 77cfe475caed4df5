#pragma once

#include "weir-listing.h"

G_BEGIN_DECLS

typedef enum
{
  WEIR_WEB_MARKED = 1 << 0,  /* The index above had the words of a server's index. */
  WEIR_WEB_SETTLED = 1 << 1, /* The address has already been tried as another kind. */
  WEIR_WEB_SHOWN = 1 << 2,   /* The index above showed each entry's name as the text of its link. */
  WEIR_WEB_SLASHES = 1 << 3, /* The index above ended its links to folders with a slash. */
  /* The address has no slash at its end, so it is tried with one if it does not work. */
  WEIR_WEB_MAY_ADD_SLASH = 1 << 4,
  WEIR_WEB_ADDED_SLASH = 1 << 5,
  WEIR_WEB_FILE = 1 << 6,       /* The address ends in the extension of a data file. */
  WEIR_WEB_MAY_BE_DAV = 1 << 7, /* If the address shows no files, it is tried as WebDAV. */
} WeirWebFlags;

/* A WeirWebNote is what a request for a web page remembers. */
typedef struct
{
  WeirWebFlags flags;
  /* (unowned) (nullable) A request that only asks whether an entry is a folder has its name. */
  const char *entry;
  /* (unowned) (nullable) A request for a later page of an index has the URL of the first. */
  const char *first_page;
} WeirWebNote;

/* @listing owns the strings of the results. */
WeirWebNote weir_web_note_parse (WeirListing *listing, const char *text);
const char *weir_web_note_print (WeirListing *listing, WeirWebNote note);

WeirWebFlags weir_web_note_parse_flags (const char *text);
gboolean weir_web_note_has_entry (const char *text);

G_END_DECLS
