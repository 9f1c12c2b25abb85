// The Gregorian calendar, for days since 1970-01-01. Years are counted from March here, so that a
// leap day ends its year, its four years, its century and its cycle of 400 years.
#ifndef CLRT_QUERY_CALENDAR_CL
#define CLRT_QUERY_CALENDAR_CL

typedef struct {
  long year;
  int month;
  int day;
} Day;

static Day day_of(long days) {
  enum { IN_CYCLE = 146097, IN_CENTURY = 36524, IN_FOUR_YEARS = 1461, UNTIL_1970 = 719468 };
  days += UNTIL_1970;
  const long cycle = (days >= 0 ? days : days - (IN_CYCLE - 1)) / IN_CYCLE;
  uint rest = (uint)(days - cycle * IN_CYCLE);
  const uint centuries = min(rest / IN_CENTURY, 3u);
  rest -= centuries * IN_CENTURY;
  const uint fours = rest / IN_FOUR_YEARS;
  rest -= fours * IN_FOUR_YEARS;
  const uint years = min(rest / 365, 3u);
  rest -= years * 365;
  const uint months = (5 * rest + 2) / 153;  // five months have 153 days
  const Day day = {400 * cycle + 100 * centuries + 4 * fours + years + (months >= 10),
                   (months + 2) % 12 + 1, rest - (153 * months + 2) / 5 + 1};
  return day;
}

static long year_in(Day day) { return day.year; }
static int month_in(Day day) { return day.month; }
static int day_in(Day day) { return day.day; }

#endif
