#pragma once

#include "weir-listing.h"

G_BEGIN_DECLS

/* A WeirKeyPage is one page of a listing that names files by their whole paths, or keys, and gives
 * no total. Buckets and the Hugging Face Hub list in this way.
 *
 * The page fails a listing whose pages overlap. It also leaves out an empty key that only marks a
 * folder, as "2020" does beside "2020/a.nc". Both need facts from the page before, which travel in
 * front of the kind's own note. */
typedef struct
{
  WeirListing *listing;  /* (unowned) */
  const char *note;      /* (unowned) This is the kind's own part of the request's note. */
  const char *last_name; /* (unowned) (nullable) This is the last file so far, on any page. */
  GHashTable *names;     /* (owned) The set has this page's files, and the last file before them. */
  /* (owned) The tree maps a name to the WeirEntry of an empty file that may yet mark a folder. */
  GTree *empty_files;
} WeirKeyPage;

void weir_key_page_init (WeirKeyPage *self, WeirListing *listing);
void weir_key_page_clear (WeirKeyPage *self);

/* Adds @file, whose strings must live as long as the listing. A name that is empty or ends with a
 * slash stands for a folder, and adds no file. */
void weir_key_page_add (WeirKeyPage *self, WeirEntry file, gboolean is_empty);

/* Ends the page. Unless @next_url is NULL, asks for the next page with the kind's own @note. */
void weir_key_page_end (WeirKeyPage *self, const char *next_url, const char *note);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WeirKeyPage, weir_key_page_clear)

G_END_DECLS
