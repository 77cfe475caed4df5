#include "config.h"

#include "weir-speed-chart.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "weir-compat.h"
#include "weir-speed-history.h"
#include "weir-text.h"
#include "weir-widgets.h"

#define HEIGHT_IN_LINES 6
#define GAP 6
#define SWATCH 14
/* The accessible description changes at most this often, so that a screen reader does not talk
 * all the time. */
#define DESCRIPTION_GAP (2 * G_TIME_SPAN_SECOND)

struct _WeirSpeedChart
{
  GtkWidget parent_instance;

  /* These labels are the legend. The lines take their colours from the labels, and so follow the
   * theme. */
  GtkWidget *speed_label; /* (owned) */
  GtkWidget *limit_label; /* (owned) */

  WeirSpeedHistory *history; /* (owned) */
  gint64 described;
};

G_DEFINE_FINAL_TYPE (WeirSpeedChart, weir_speed_chart, GTK_TYPE_WIDGET)

/* A canvas holds the state of one drawing of the chart. Time runs to the right in every
 * language. */
typedef struct
{
  cairo_t *cr;         /* (owned) */
  PangoLayout *layout; /* (unowned) */
  GArray *points;      /* (unowned) */
  WeirScale scale;
  GdkRectangle plot;
  GdkRGBA speed_color;
  GdkRGBA text_color;
  gboolean high_contrast;
} Canvas;

static void
set_color (Canvas *canvas, const GdkRGBA *color, double alpha)
{
  cairo_set_source_rgba (canvas->cr, color->red, color->green, color->blue, color->alpha * alpha);
}

static int
measure_text (PangoLayout *layout, const char *text)
{
  int width;

  pango_layout_set_text (layout, text, -1);
  pango_layout_get_pixel_size (layout, &width, NULL);
  return width;
}

/* @xalign and @yalign say which point of the text is put at @x and @y. */
static void
draw_text (Canvas *canvas, const char *text, double x, double y, double xalign, double yalign)
{
  int width = measure_text (canvas->layout, text);
  int height;

  pango_layout_get_pixel_size (canvas->layout, NULL, &height);
  set_color (canvas, &canvas->text_color, canvas->high_contrast ? 1 : 0.75);
  cairo_move_to (canvas->cr, round (x - width * xalign), round (y - height * yalign));
  pango_cairo_show_layout (canvas->cr, canvas->layout);
  cairo_new_path (canvas->cr);
}

static void
draw_rule (Canvas *canvas, double x, double y, double width, double height)
{
  set_color (canvas, &canvas->text_color, canvas->high_contrast ? 0.6 : 0.18);
  cairo_rectangle (canvas->cr, round (x), round (y), width, height);
  cairo_fill (canvas->cr);
}

static double
get_x (const Canvas *canvas, double time)
{
  const WeirScale *scale = &canvas->scale;

  return canvas->plot.x + canvas->plot.width * (time - scale->start) / (scale->end - scale->start);
}

static double
get_y (const Canvas *canvas, double fraction)
{
  return canvas->plot.y + canvas->plot.height * (1 - fraction);
}

static void
draw_level (Canvas *canvas, double fraction)
{
  const GdkRectangle *plot = &canvas->plot;
  g_autofree char *speed = weir_text_speed (canvas->scale.speed * fraction);
  g_autofree char *limit = weir_text_count ((guint64) (canvas->scale.limit * fraction));
  double y = get_y (canvas, fraction);

  draw_rule (canvas, plot->x, y, plot->width, 1);
  if (canvas->points->len == 0)
    return;
  draw_text (canvas, fraction > 0 ? speed : limit, plot->x - GAP, y, 1, 0.5);
  draw_text (canvas, limit, plot->x + plot->width + GAP, y, 0, 0.5);
}

static char *
format_time (guint seconds)
{
  if (seconds < 3600)
    return g_strdup_printf ("%u:%02u", seconds / 60, seconds % 60);
  return g_strdup_printf ("%u:%02u:%02u", seconds / 3600, seconds / 60 % 60, seconds % 60);
}

/* Returns the shortest round number of seconds that keeps the time labels apart. */
static guint
choose_time_step (Canvas *canvas)
{
  static const guint steps[] = { 5, 10, 15, 30, 60 };
  g_autofree char *widest = format_time ((guint) canvas->scale.end);
  double spacing = 2.0 * measure_text (canvas->layout, widest);
  guint i = 0;

  while (i + 1 < G_N_ELEMENTS (steps) && get_x (canvas, steps[i]) - get_x (canvas, 0) < spacing)
    i++;
  return steps[i];
}

static void
draw_times (Canvas *canvas)
{
  guint step = choose_time_step (canvas);

  for (guint time = step * (guint) ceil (canvas->scale.start / step); time <= canvas->scale.end;
       time += step)
    {
      g_autofree char *text = format_time (time);
      double x = get_x (canvas, time);
      double half = measure_text (canvas->layout, text) / 2.0;
      /* A label stays within the plot's width, to keep clear of the labels of the vertical axes. */
      double middle = CLAMP (x, canvas->plot.x + half, canvas->plot.x + canvas->plot.width - half);

      draw_rule (canvas, x, get_y (canvas, 0) + 1, 1, 3);
      draw_text (canvas, text, middle, get_y (canvas, 0) + 3, 0.5, 0);
    }
}

/* Strokes the current path, and shades what is between it and @base. */
static void
paint_speed (Canvas *canvas, double left, double right, double base)
{
  set_color (canvas, &canvas->speed_color, 1);
  cairo_set_line_width (canvas->cr, canvas->high_contrast ? 2 : 1.5);
  cairo_stroke_preserve (canvas->cr);
  cairo_line_to (canvas->cr, right, base);
  cairo_line_to (canvas->cr, left, base);
  set_color (canvas, &canvas->speed_color, 0.25);
  cairo_fill (canvas->cr);
}

/* The limit's line is dashed, so that it differs from the speed's line by more than colour. */
static void
paint_limit (Canvas *canvas)
{
  static const double dashes[] = { 6, 2 };

  set_color (canvas, &canvas->text_color, 1);
  cairo_set_line_width (canvas->cr, 2);
  cairo_set_dash (canvas->cr, dashes, G_N_ELEMENTS (dashes), 0);
  cairo_stroke (canvas->cr);
  cairo_set_dash (canvas->cr, NULL, 0, 0);
}

static void
draw_lines (Canvas *canvas)
{
  const WeirPoint *points = &g_array_index (canvas->points, WeirPoint, 0);
  guint count = canvas->points->len;

  cairo_rectangle (canvas->cr, canvas->plot.x, 0, canvas->plot.width, get_y (canvas, 0) + 1);
  cairo_clip (canvas->cr);

  for (guint i = 0; i < count; i++)
    cairo_line_to (canvas->cr, get_x (canvas, points[i].time),
                   get_y (canvas, points[i].speed / canvas->scale.speed));
  paint_speed (canvas, get_x (canvas, points[0].time), get_x (canvas, points[count - 1].time),
               get_y (canvas, 0));

  for (guint i = 0; i < count; i++)
    {
      double y = round (get_y (canvas, (double) points[i].limit / canvas->scale.limit));

      cairo_line_to (canvas->cr, round (get_x (canvas, points[i].time)), y);
      cairo_line_to (canvas->cr, round (get_x (canvas, points[MIN (i + 1, count - 1)].time)), y);
    }
  paint_limit (canvas);
}

static void
draw_swatches (Canvas *canvas, int width, int line_height)
{
  double middle = round (line_height / 2.0);

  cairo_move_to (canvas->cr, 0, middle - 3);
  cairo_line_to (canvas->cr, SWATCH, middle - 3);
  paint_speed (canvas, 0, SWATCH, middle + 5);
  cairo_move_to (canvas->cr, width - SWATCH, middle);
  cairo_line_to (canvas->cr, width, middle);
  paint_limit (canvas);
}

/* The margins fit the widest labels there can be, so that the plot never jumps. */
static void
place_plot (Canvas *canvas, int width, int height, int line_height)
{
  g_autofree char *speed = weir_text_speed (800e6);

  canvas->plot.x = measure_text (canvas->layout, speed) + GAP;
  canvas->plot.y = line_height * 3 / 2;
  canvas->plot.width = MAX (width - canvas->plot.x - measure_text (canvas->layout, "400") - GAP, 1);
  canvas->plot.height = height - canvas->plot.y - line_height - 3;
}

static void
weir_speed_chart_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  WeirSpeedChart *self = WEIR_SPEED_CHART (widget);
  int width = gtk_widget_get_width (widget);
  int height = gtk_widget_get_height (widget);
  int line_height = gtk_widget_get_height (self->speed_label);
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (widget, NULL);
  Canvas canvas = {
    .cr = gtk_snapshot_append_cairo (snapshot, &GRAPHENE_RECT_INIT (0, 0, width, height)),
    .layout = layout,
    .points = self->history->points,
    .scale = weir_speed_history_get_scale (self->history),
    .high_contrast = adw_style_manager_get_high_contrast (adw_style_manager_get_default ()),
  };

  weir_compat_get_color (self->speed_label, &canvas.speed_color);
  weir_compat_get_color (self->limit_label, &canvas.text_color);
  place_plot (&canvas, width, height, line_height);
  draw_swatches (&canvas, width, line_height);
  for (int half = 0; half <= 2; half++)
    draw_level (&canvas, half / 2.0);
  draw_times (&canvas);
  if (canvas.points->len > 0)
    draw_lines (&canvas);
  cairo_destroy (canvas.cr);

  GTK_WIDGET_CLASS (weir_speed_chart_parent_class)->snapshot (widget, snapshot);
}

static void
weir_speed_chart_measure (GtkWidget *widget,
                          GtkOrientation orientation,
                          int for_size,
                          int *minimum,
                          int *natural,
                          int *minimum_baseline,
                          int *natural_baseline)
{
  WeirSpeedChart *self = WEIR_SPEED_CHART (widget);
  int speed;
  int limit;

  gtk_widget_measure (self->speed_label, orientation, -1, &speed, NULL, NULL, NULL);
  gtk_widget_measure (self->limit_label, orientation, -1, &limit, NULL, NULL, NULL);
  if (orientation == GTK_ORIENTATION_VERTICAL)
    *minimum = *natural = HEIGHT_IN_LINES * MAX (speed, limit);
  else
    *minimum = *natural = speed + limit + 2 * SWATCH + 3 * GAP;
}

static void
weir_speed_chart_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  WeirSpeedChart *self = WEIR_SPEED_CHART (widget);
  GtkRequisition speed;
  GtkRequisition limit;

  gtk_widget_get_preferred_size (self->speed_label, &speed, NULL);
  gtk_widget_get_preferred_size (self->limit_label, &limit, NULL);
  gtk_widget_size_allocate (
      self->speed_label,
      &(GtkAllocation){ .x = SWATCH + GAP, .y = 0, .width = speed.width, .height = speed.height },
      -1);
  gtk_widget_size_allocate (self->limit_label,
                            &(GtkAllocation){ .x = width - SWATCH - GAP - limit.width,
                                              .y = 0,
                                              .width = limit.width,
                                              .height = limit.height },
                            -1);
}

static gboolean
weir_speed_chart_query_tooltip (
    GtkWidget *widget, int x, int y, gboolean keyboard, GtkTooltip *tooltip)
{
  g_autofree char *text = weir_speed_history_describe (WEIR_SPEED_CHART (widget)->history);

  gtk_tooltip_set_text (tooltip, text);
  return TRUE;
}

static void
describe (WeirSpeedChart *self)
{
  g_autofree char *text = weir_speed_history_describe (self->history);

  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, text,
                                  -1);
}

static void
weir_speed_chart_dispose (GObject *object)
{
  WeirSpeedChart *self = WEIR_SPEED_CHART (object);

  g_clear_pointer (&self->speed_label, gtk_widget_unparent);
  g_clear_pointer (&self->limit_label, gtk_widget_unparent);
  G_OBJECT_CLASS (weir_speed_chart_parent_class)->dispose (object);
}

static void
weir_speed_chart_finalize (GObject *object)
{
  weir_speed_history_free (WEIR_SPEED_CHART (object)->history);
  G_OBJECT_CLASS (weir_speed_chart_parent_class)->finalize (object);
}

static void
weir_speed_chart_class_init (WeirSpeedChartClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = weir_speed_chart_dispose;
  G_OBJECT_CLASS (klass)->finalize = weir_speed_chart_finalize;
  widget_class->measure = weir_speed_chart_measure;
  widget_class->size_allocate = weir_speed_chart_size_allocate;
  widget_class->snapshot = weir_speed_chart_snapshot;
  widget_class->query_tooltip = weir_speed_chart_query_tooltip;
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void
weir_speed_chart_init (WeirSpeedChart *self)
{
  GtkWidget *widget = GTK_WIDGET (self);

  self->history = weir_speed_history_new ();
  self->speed_label = gtk_label_new (_ ("Speed"));
  self->limit_label = gtk_label_new (_ ("At once"));
  gtk_widget_add_css_class (self->speed_label, "accent");
  gtk_widget_set_parent (self->speed_label, widget);
  gtk_widget_set_parent (self->limit_label, widget);

  gtk_widget_add_css_class (widget, "caption");
  gtk_widget_set_has_tooltip (widget, TRUE);
  weir_widget_set_accessible_name (self, _ ("Chart of speed and downloads at once"));
  describe (self);
}

void
weir_speed_chart_update (WeirSpeedChart *self, const WeirProgress *progress)
{
  gint64 now = g_get_monotonic_time ();
  gboolean state_changed = progress->state != self->history->state;
  gboolean grew = weir_speed_history_add (self->history, progress, now);

  if (grew)
    gtk_widget_queue_draw (GTK_WIDGET (self));
  if (state_changed || (grew && now - self->described >= DESCRIPTION_GAP))
    {
      self->described = now;
      describe (self);
    }
}
