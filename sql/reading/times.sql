{# Times as programs print them, with or without a zone. #}
{% import "reading/conversions.sql" as convert %}

{% set clock = "[ T:,]\\d\\d?(:\\d\\d(:\\d\\d)?|\\.\\d\\d\\.\\d\\d)([.,:]\\d+)? ?([AaPp][Mm] *)?" %}
{% set pieces = "'^\\s*(.*?)(?:[ T:,]+|\\s*([上下])午 ?)(\\d\\d?)[:.](\\d\\d)(?:[:.](\\d\\d(?:[.,]\\d+)?))?(?::\\d+)? ?(?:([AaPp])\\.?[Mm]\\b\\.?)?\\s*(.*?)\\s*$'" %}
{% set iso_time = "\\d{4}-\\d\\d-\\d\\d[ T]\\d\\d:\\d\\d:\\d\\d(?:\\.\\d+)?" %}
{% set iso_offset = "Z|[-+]\\d\\d(?::?\\d\\d)?" %}
{% set offset = "'^(?:UTC|GMT)? ?([-+])(\\d\\d?):?(\\d\\d)?\\b'" %}

{# Whether a time is followed by an offset, or by the name of a zone other than `zone`. #}
{% macro has_zone(cell, zone) -%}
(
    regexp_matches({{ cell }}, '({{ clock }}|\d{8}T?\d{6}(\.\d+)? ?)([Zz]\b|[-+]\d|UTC|GMT|\[|[A-Za-z]+/)')
    and not ends_with({{ cell }}, {{ (" " ~ zone) | literal }})
)
{%- endmacro %}

{# `expression` reads the cell's pieces as `piece`: `day`, `clock` (a TIME) and `zone` (all that follows). #}
{% macro with_pieces(cell, expression) -%}
list_transform(list_transform(
    [regexp_extract(
        regexp_replace({{ cell }}, '^(\d{8})[ T]?(\d\d)(\d\d)(\d\d)', '\1 \2:\3:\4'),
        {{ pieces }}, ['day', 'half', 'h', 'm', 's', 'meridiem', 'zone']
    )],
    lambda raw: {
        'day': raw.day,
        'zone': raw.zone,
        'clock': try_cast(concat_ws(':',
            case
                when lower(raw.half || raw.meridiem) in ('下', 'p') then try_cast(raw.h as integer) % 12 + 12
                when lower(raw.half || raw.meridiem) in ('上', 'a') then try_cast(raw.h as integer) % 12
                else try_cast(raw.h as integer)
            end,
            raw.m,
            coalesce(nullif(replace(raw.s, ',', '.'), ''), '00')
        ) as time)
    }
), lambda piece: {{ expression }})[1]
{%- endmacro %}

{# Null for 03/04/2026, which has two readings. %y comes before %Y, which would take 26 for the year 26. #}
{% set day_of_piece %}
try_strptime(
    regexp_replace({{ convert.date_parts("piece.day") }}, '^(?i:mon|tue|wed|thu|fri|sat|sun)[a-z]*-|^\d\d?-\d\d?-\d+$', ''),
    ['%Y-%m-%d', '%Y%m%d', '%d-%b-%y', '%d-%b-%Y', '%d-%B-%Y', '%b-%d-%Y', '%B-%d-%Y']
)::date
{% endset %}

{# An offset is exact even in the hour that clocks repeat, so it goes before a name. #}
{% set zone_of_piece %}
case
    when regexp_matches(piece.zone, {{ offset }}) then
        regexp_extract(piece.zone, {{ offset }}, 1) || lpad(regexp_extract(piece.zone, {{ offset }}, 2), 2, '0')
        || ':' || lpad(regexp_extract(piece.zone, {{ offset }}, 3), 2, '0')
    when regexp_matches(piece.zone, '^\[?([Zz]|UTC|GMT)\b') then '+00'
    else ' ' || nullif(regexp_extract(piece.zone, '[A-Za-z]+(/[\w+-]+)+'), '')
end
{% endset %}

{# A cell that `has_zone`, as a TIMESTAMP on the clocks of `zone`. Null if its date or its zone is unknown.
   The usual forms need not be split into pieces, which is slow. #}
{% macro local_time(cell, zone) -%}
timezone({{ zone | literal }}, try_cast(
    case
        when regexp_full_match({{ cell }}, '{{ iso_time }}({{ iso_offset }}| UTC| [A-Za-z]+/\w+)') then {{ cell }}
        when regexp_matches({{ cell }}, '^{{ iso_time }} ?({{ iso_offset }})($|[ \[])')
            then regexp_replace({{ cell }}, '^({{ iso_time }}) ?({{ iso_offset }}).*', '\1\2')
        else {{ with_pieces(cell, day_of_piece ~ " || ' ' || piece.clock || " ~ zone_of_piece) }}
    end as timestamptz
))
{%- endmacro %}

{% macro local_day(cell, zone) -%}
coalesce({{ local_time(cell, zone) }}::date::varchar, 'a time whose zone is unknown, or whose date does not begin with the year')
{%- endmacro %}

{# The text that gives a row's month in a workspace's zone. UTC is the default, under which a time counts as it is written.
   So does a time of exactly midnight, which is a date that was given a type: 1 March must not become February. #}
{% macro month_cell(fields, zone) -%}
{% if fields | length == 1 and zone != "UTC" %}
case
    when {{ has_zone(fields[0], zone) }}
        and not regexp_matches({{ fields[0] }}, '[ T](00:00(:00(\.0+)?)? ?[^:.\d ]|12[:.]00[:.]00(\.0+)? ?AM)')
        then {{ local_day(fields[0], zone) }}
    else {{ convert.month_cell(fields) }}
end
{%- else %}
{{ convert.month_cell(fields) }}
{%- endif %}
{%- endmacro %}

{% macro abbreviations(path, field) %}
-- One row for each abbreviation, such as EST, that stands for the zone of a field's times, with its first line.
select regexp_extract({{ field }}, '([A-Z]+)\s*$', 1) as abbreviation, min(line) as line
from read_parquet({{ path | literal }})
where regexp_matches({{ field }}, '{{ clock }}[A-Z]{2,4}T\s*$')
group by all
order by line
{% endmacro %}
