{% import "reading/conversions.sql" as convert %}
{% import "reading/times.sql" as times %}

{# The date part of a time. A time with a zone, or a Unix time, is first converted to `zone`. #}
{% macro day_text(cell, zone) -%}
case
    when regexp_full_match({{ cell }}, '\d{4}-\d\d-\d\d([ T][\d:.]+)?') then left({{ cell }}, 10)
    when {{ times.has_zone(cell, zone) }} then {{ times.local_day(cell, zone) }}
    when regexp_full_match({{ cell }}, '(19|20)\d{6}[ T]?\d{6}') then left({{ cell }}, 8)
    when regexp_full_match({{ cell }}, '1\d{9}(\d{3}|\.\d+)?')
        then timezone({{ zone | literal }}, to_timestamp(try_cast(left({{ cell }}, 10) as bigint)))::date::varchar
    else {{ convert.without_time(cell) }}
end
{%- endmacro %}

{# The time of day on the day that `day_text` gives, or null if the cell has none. #}
{% macro time_of_day(cell, zone) -%}
case
    when regexp_full_match({{ cell }}, '\d{4}-\d\d-\d\d([ T][\d:.]+)?') then try_cast(substr({{ cell }}, 12) as time)
    when {{ times.has_zone(cell, zone) }} then {{ times.local_time(cell, zone) }}::time
    when regexp_full_match({{ cell }}, '1\d{9}(\d{3}|\.\d+)?')
        then timezone({{ zone | literal }}, to_timestamp(try_cast(left({{ cell }}, 10) as bigint)))::time
    when regexp_full_match({{ cell }}, '\d{5}\.\d+')  -- Excel's serial number
        then time '00:00' + to_seconds(least(round({{ cell }}::double % 1 * 86400), 86399))
    when strlen({{ cell }}) > 10 then {{ times.with_pieces(cell, "piece.clock") }}
end
{%- endmacro %}

{% macro day_cell(fields, zone) -%}
{{ day_text(fields[0], zone) if fields | length == 1 else convert.month_cell(fields) }}
{%- endmacro %}

{% macro copy_days(path, id, fields, zone, target) %}
-- Writes a file with one row for each spelling of a day among the rows that have an id, and its first line.
copy (
    select {{ day_cell(fields, zone) }} as {{ fields[0] }}, min(line) as line
    from read_parquet({{ path | literal }})
    where {{ convert.known(convert.exact_id(id), []) }} is not null
    group by all
) to {{ target | literal }} (format parquet)
{% endmacro %}

{% macro text_cells(path, id, fields, zone, days, part) %}
-- One row for each event of a part: its id, its day and time of day, and its cells as text.
select
    {{ convert.known(convert.exact_id(id), []) }} as id,
    days.day,
    {{ time_of_day(fields[0], zone) if fields | length == 1 else "null::time" }} as time,
    cells.*
from read_parquet({{ path | literal }}) as cells
left join {{ days | identifier }} as days on {{ day_cell(fields, zone) }} = days.cell and days.part = {{ part }}
{% endmacro %}

{% macro typed_cells(rows, id, is_text_id, time, has_zone, zone, columns) %}
-- One row for each event of a table whose columns have types. `columns` has each field's name, and whether it is a number.
-- DuckDB gives an INT96 time no zone. `epoch` takes it as UTC, which it is.
{% set local = "timezone(%s, to_timestamp(epoch(%s)))" % (zone | literal, time | identifier) if has_zone else time | identifier %}
select
    {{ convert.known(convert.exact_id(id | identifier), []) if is_text_id else (id | identifier) ~ "::varchar" }} as id,
    {{ local }}::date as day,
    {{ local }}::timestamp::time as time,
    {% for field, (name, is_number) in columns.items() %}
    {{ "if(isfinite({0}::double), {0}::double, null)".format(name | identifier) if is_number else (name | identifier) ~ "::varchar" }} as {{ field }},
    {% endfor %}
from {{ rows }}
{% endmacro %}
