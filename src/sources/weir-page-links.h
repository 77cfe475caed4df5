#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* What a web page links to. Every pointer is owned. */
typedef struct
{
  char *url;      /* Whole, and without a fragment. */
  char *relation; /* Of a <link>; NULL for an <a>. */
  gboolean is_download;
  gint64 size; /* As an index shows it beside the link, or 0. */
} WeirPageLink;

typedef struct
{
  char *title; /* Nullable. */
  GArray *links;
} WeirPageLinks;

WeirPageLinks *weir_page_links_read (const GString *html, const char *url);
void weir_page_links_free (WeirPageLinks *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeirPageLinks, weir_page_links_free)

G_END_DECLS
