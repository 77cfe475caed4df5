#include "weir-row-painter.h"

#include <adwaita.h>
#include <math.h>

#include "weir-compat.h"

#define ICON_SIZE 16
#define BUTTON_WIDTH 30
#define GAP 12
#define PADDING 7
#define BAR_HEIGHT 4
#define MAP_CELLS 64
#define PULSE_SHARE 0.25
#define PULSE_PERIOD (2.0 * G_USEC_PER_SEC)

/* The following widths are multiples of the line height. */
#define HOST_WIDTH 8
#define SIZE_COLUMN_LINES 4
#define LEAST_STATUS_WIDTH 12
#define LEAST_BAR_WIDTH 2

typedef struct
{
  GtkWidget *cell;         /* (unowned) */
  GtkSnapshot *snapshot;   /* (unowned) */
  const WeirRowLook *look; /* (unowned) */
  WeirRowLayout *layout;   /* (unowned) */
  int line;
  int height;
  gboolean mirrored;
  GdkRGBA tone;
  GdkRGBA text;
  GdkRGBA dim;
} Painter;

static int
find_x (const Painter *painter, WeirColumn column)
{
  return painter->mirrored ? gtk_widget_get_width (painter->cell) - column.end : column.start;
}

static WeirColumn
take_start (WeirColumn *rest, int width)
{
  WeirColumn taken = { rest->start, rest->start + width };

  rest->start = taken.end + GAP;
  return taken;
}

static WeirColumn
take_end (WeirColumn *rest, int width)
{
  WeirColumn taken = { rest->end - width, rest->end };

  rest->end = taken.start - GAP;
  return taken;
}

typedef enum
{
  TEXT_NAME,
  TEXT_DIM,
  TEXT_FIGURE,
  TEXT_STATUS,
} TextStyle;

static const GdkRGBA *
choose_color (const Painter *painter, TextStyle style)
{
  if (style == TEXT_NAME)
    return &painter->text;
  if (style == TEXT_STATUS && g_str_equal (painter->look->tone, "error"))
    return &painter->tone;
  return &painter->dim;
}

static void
paint_text (const Painter *painter, const char *text, TextStyle style, WeirColumn column, int y)
{
  g_autoptr (PangoLayout) layout = NULL;

  if (text == NULL || column.end <= column.start)
    return;
  layout = gtk_widget_create_pango_layout (painter->cell, text);
  pango_layout_set_width (layout, (column.end - column.start) * PANGO_SCALE);
  pango_layout_set_ellipsize (layout,
                              style == TEXT_NAME ? PANGO_ELLIPSIZE_MIDDLE : PANGO_ELLIPSIZE_END);
  /* Figures go to the column's end, and the rest to its start. Pango takes "right" to mean the end,
   * unless the text runs from right to left. */
  if ((style == TEXT_FIGURE) != (pango_layout_get_direction (layout, 0) == PANGO_DIRECTION_RTL))
    pango_layout_set_alignment (layout, PANGO_ALIGN_RIGHT);

  gtk_snapshot_save (painter->snapshot);
  gtk_snapshot_translate (painter->snapshot, &GRAPHENE_POINT_INIT (find_x (painter, column), y));
  gtk_snapshot_append_layout (painter->snapshot, layout, choose_color (painter, style));
  gtk_snapshot_restore (painter->snapshot);
}

static void
paint_icon (const Painter *painter, WeirColumn column)
{
  GtkIconTheme *theme = gtk_icon_theme_get_for_display (gtk_widget_get_display (painter->cell));
  g_autoptr (GtkIconPaintable) icon =
      gtk_icon_theme_lookup_icon (theme, painter->look->icon, NULL, ICON_SIZE,
                                  gtk_widget_get_scale_factor (painter->cell), GTK_TEXT_DIR_LTR, 0);
  const GdkRGBA colors[] = { painter->tone, painter->tone, painter->tone, painter->tone };
  int y = (painter->height - ICON_SIZE) / 2;

  gtk_snapshot_save (painter->snapshot);
  gtk_snapshot_translate (painter->snapshot, &GRAPHENE_POINT_INIT (find_x (painter, column), y));
  gtk_symbolic_paintable_snapshot_symbolic (GTK_SYMBOLIC_PAINTABLE (icon), painter->snapshot,
                                            ICON_SIZE, ICON_SIZE, colors, G_N_ELEMENTS (colors));
  gtk_snapshot_restore (painter->snapshot);
}

static void
paint_pill (const Painter *painter, WeirColumn column, int y, const GdkRGBA *color)
{
  graphene_rect_t bounds =
      GRAPHENE_RECT_INIT (find_x (painter, column), y, column.end - column.start, BAR_HEIGHT);
  GskRoundedRect outline;

  gsk_rounded_rect_init_from_rect (&outline, &bounds, BAR_HEIGHT / 2.0);
  gtk_snapshot_push_rounded_clip (painter->snapshot, &outline);
  gtk_snapshot_append_color (painter->snapshot, color, &bounds);
  gtk_snapshot_pop (painter->snapshot);
}

static void
paint_pieces (const Painter *painter, WeirColumn column, int y)
{
  guint64 map = painter->look->map;
  int width = column.end - column.start;

  for (int first = 0, end; first < MAP_CELLS; first = end + 1)
    {
      for (end = first; end < MAP_CELLS && (map >> end & 1);)
        end++;
      if (end > first)
        paint_pill (painter,
                    (WeirColumn){ column.start + width * first / MAP_CELLS,
                                  column.start + width * end / MAP_CELLS },
                    y, &painter->tone);
    }
}

/* The pulse has no timer. It moves when the row is drawn again, which happens when data has
 * arrived. */
static void
paint_bar (const Painter *painter, WeirColumn column, int y)
{
  int width = column.end - column.start;
  WeirColumn filled = { column.start, column.start + (int) (width * painter->look->fraction) };
  GdkRGBA trough = painter->text;

  if (painter->look->bar == WEIR_BAR_NONE || width <= 0)
    return;
  if (painter->look->bar == WEIR_BAR_PULSE)
    {
      double swing = fabs (fmod (g_get_monotonic_time () / PULSE_PERIOD, 1) * 2 - 1);

      filled.start += (int) (swing * (1 - PULSE_SHARE) * width);
      filled.end = filled.start + (int) (PULSE_SHARE * width);
    }
  trough.alpha *= 0.15F;
  paint_pill (painter, column, y, &trough);
  if (painter->look->map == 0)
    paint_pill (painter, filled, y, &painter->tone);
  else
    paint_pieces (painter, column, y);
}

void
weir_row_find_columns (WeirRowLayout *layout,
                       int line_height,
                       int width,
                       WeirColumn columns[WEIR_N_SORTS])
{
  WeirColumn rest = { ICON_SIZE + GAP, width };

  columns[WEIR_SORT_STATUS] = take_end (&rest, MAX (LEAST_STATUS_WIDTH * line_height, width / 3));
  rest.end -= GAP / 2;
  columns[WEIR_SORT_SIZE] = take_end (&rest, SIZE_COLUMN_LINES * line_height);
  columns[WEIR_SORT_HOST] = (WeirColumn){ rest.end, rest.end };
  if (weir_row_layout_has_hosts (layout))
    columns[WEIR_SORT_HOST] =
        take_end (&rest, MIN (HOST_WIDTH * line_height, (rest.end - rest.start) * 2 / 5));
  columns[WEIR_SORT_NAME] = rest;
}

static int
measure_text (const Painter *painter, const char *text)
{
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (painter->cell, text);
  int width;

  pango_layout_get_pixel_size (layout, &width, NULL);
  return width + 1;
}

/* Paints the time left and the speed. A figure is left out if @rest would become narrower than
 * @least. Each figure's width is a multiple of the line height, so that its neighbours seldom
 * move. */
static void
paint_figures (const Painter *painter, WeirColumn *rest, int least, int y)
{
  const char *figures[] = { painter->look->time_left, painter->look->speed };
  const int least_lines[] = { SIZE_COLUMN_LINES, SIZE_COLUMN_LINES + 1 };

  for (gsize i = 0; i < G_N_ELEMENTS (figures); i++)
    {
      int lines = figures[i] != NULL ? measure_text (painter, figures[i]) / painter->line + 1 : 0;
      int width = MAX (lines, least_lines[i]) * painter->line;

      if (lines > 0 && rest->end - rest->start - width - GAP >= least)
        paint_text (painter, figures[i], TEXT_FIGURE, take_end (rest, width), y);
    }
}

static void
paint_one_line (const Painter *painter, WeirRowItem *item, int end)
{
  int width = gtk_widget_get_width (painter->cell);
  const char *name = weir_row_item_get_name (item);
  const WeirRowLook *look = painter->look;
  WeirColumn columns[WEIR_N_SORTS];
  WeirColumn *title = &columns[WEIR_SORT_NAME];
  WeirColumn *status = &columns[WEIR_SORT_STATUS];

  weir_row_find_columns (painter->layout, painter->line, width, columns);
  if (measure_text (painter, name) <= title->end - title->start)
    paint_text (painter, weir_row_item_get_host (item), TEXT_DIM, columns[WEIR_SORT_HOST], PADDING);
  else
    title->end = columns[look->size != NULL ? WEIR_SORT_HOST : WEIR_SORT_SIZE].end;
  paint_text (painter, name, TEXT_NAME, *title, PADDING);

  if (look->size != NULL)
    paint_text (painter, look->size, TEXT_FIGURE,
                take_end (&columns[WEIR_SORT_SIZE], measure_text (painter, look->size)), PADDING);

  status->end = end;
  paint_figures (painter, status, LEAST_BAR_WIDTH * painter->line, PADDING);
  if (look->brief != NULL)
    paint_text (painter, look->brief, TEXT_STATUS, *status, PADDING);
  else
    paint_bar (painter, *status, (painter->height - BAR_HEIGHT) / 2);
}

static void
paint_two_lines (const Painter *painter, WeirRowItem *item, WeirColumn rest)
{
  const char *name = weir_row_item_get_name (item);
  const char *host = weir_row_item_get_host (item);
  int y = PADDING + painter->line;

  paint_text (painter, name, TEXT_NAME, rest, PADDING - 1);
  if (weir_row_layout_has_hosts (painter->layout) &&
      measure_text (painter, name) + GAP + measure_text (painter, host) <= rest.end - rest.start)
    paint_text (painter, host, TEXT_FIGURE, rest, PADDING - 1);
  paint_bar (painter, rest, y + painter->line + 1);
  paint_figures (painter, &rest, measure_text (painter, painter->look->status), y);
  paint_text (painter, painter->look->status, TEXT_STATUS, rest, y);
}

int
weir_row_measure_line (GtkWidget *widget)
{
  PangoFontMetrics *metrics =
      pango_context_get_metrics (gtk_widget_get_pango_context (widget), NULL, NULL);
  int height = PANGO_PIXELS_CEIL (pango_font_metrics_get_ascent (metrics) +
                                  pango_font_metrics_get_descent (metrics));

  pango_font_metrics_unref (metrics);
  return height;
}

int
weir_row_measure_height (WeirRowLayout *layout, int line_height)
{
  return (weir_row_layout_is_narrow (layout) ? 2 : 1) * line_height + 2 * PADDING;
}

void
weir_row_paint (GtkWidget *cell,
                GtkSnapshot *snapshot,
                WeirRowItem *item,
                WeirRowLayout *layout,
                int line_height,
                gboolean has_button)
{
  int width = gtk_widget_get_width (cell);
  WeirColumn rest = { 0, has_button ? width - BUTTON_WIDTH : width };
  Painter painter = {
    .cell = cell,
    .snapshot = snapshot,
    .look = weir_row_item_get_look (item),
    .layout = layout,
    .line = line_height,
    .height = gtk_widget_get_height (cell),
    .mirrored = gtk_widget_get_direction (cell) == GTK_TEXT_DIR_RTL,
  };

  weir_compat_get_color (cell, &painter.tone);
  weir_compat_get_color (gtk_widget_get_parent (cell), &painter.text);
  painter.dim = painter.text;
  if (!adw_style_manager_get_high_contrast (adw_style_manager_get_default ()))
    painter.dim.alpha *= 0.7F;

  paint_icon (&painter, take_start (&rest, ICON_SIZE));
  if (!weir_row_layout_is_narrow (layout))
    paint_one_line (&painter, item, rest.end);
  else
    paint_two_lines (&painter, item, rest);
}
