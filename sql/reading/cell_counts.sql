-- One row for each field that has cells: how many have each form. The work is done once for each distinct cell.
{% import "reading/conversions.sql" as convert %}
{% set is_sampled = "hash(line) %% %d = 0" % one_in if one_in > 1 else "true" %}
{# Otherwise DuckDB merges the steps into one huge expression, and few rows take longer to plan than to count. #}
{% set materialized = "materialized" if rows <= 1000 else "" %}
with cells as (
{% if is_one_scan %}
    select field, cell, count(*) as occurrences, min(line) as line
    from (
        select unnest({{ fields | list }}) as field, unnest([{{ fields | join(", ") }}]) as cell, line
        from read_parquet({{ path | literal }})
        where {{ is_sampled }}
    )
    where cell is not null
    group by field, cell
{% else %}
{% for field in fields %}
    {{ "union all" if not loop.first }}
    select
        '{{ field }}' as field,
        {{ field }} as cell,
        count(*) as occurrences,
        min(line) as line
    from read_parquet({{ path | literal }})
    where {{ field }} is not null and {{ is_sampled }}
    group by {{ field }}
{% endfor %}
{% endif %}
),

tidied as (
    select
        *,
        {{ convert.tidy("cell") }} as tidy
    from cells
),

present as (
    select
        *,
        {{ convert.known("tidy", missing, true) }} as category,
        {{ convert.known("tidy", missing + convert.infinities) }} as text
    from tidied
),

prepared as {{ materialized }} (
    select
        *,
        case
            when regexp_full_match(text, {{ convert.plain_number }}) then text
            when regexp_matches(text, '\p{Nd}') then {{ convert.digits("text") }}
        end as digits,
        case when regexp_matches(text, '\d') and not regexp_full_match(text, '-?\d{1,4}(\.\d{3,})?|\d{1,3}\.\d+')
            then {{ convert.date_parts("text") }} end as parts
    from present
),

forms as {{ materialized }} (
    select
        *,
        coalesce(regexp_full_match(digits, {{ convert.with_point }}), false) as fits_point,
        coalesce(regexp_full_match(digits, {{ convert.with_comma }}), false) as fits_comma,
        {% if mark %}
        {{ convert.number("text", "digits", mark) }} is not null as is_number,
        {% else %}
        fits_point or fits_comma as is_number,
        {% endif %}
        regexp_full_match(digits, {{ convert.either_mark }}) as fits_either_mark,
        {{ convert.date("text", "parts", date_format or "%d/%m/%Y") }} is not null as fits_format,
        case when regexp_full_match(parts, {{ convert.year_last }}) then {{ convert.parsed("parts", "%d-%m-%Y") }} end as day_first,
        case when regexp_full_match(parts, {{ convert.year_last }}) then {{ convert.parsed("parts", "%m-%d-%Y") }} end as month_first,
        parts is not null and not fits_format
            and regexp_full_match({{ convert.without_time("text") }}, '\d{1,2}/\d{1,2}/\d\d|\d\d[-.]\d\d[-.]\d\d') as has_short_year,
        coalesce(fits_format or coalesce(day_first, month_first) is not null or has_short_year, false) as is_date,
        day_first <> month_first or has_short_year as fits_either_order
    from prepared
)

select
    field,
    sum(occurrences) filter (category is not null)::bigint as categories,
    sum(occurrences) filter (text is not null)::bigint as cells,
    sum(occurrences) filter (lower(category) in ({{ convert.infinities | map("literal") | join(", ") }}))::bigint as infinite,
    count(text) as distinct_cells,
    sum(occurrences) filter (is_number)::bigint as numbers,
    count(*) filter (is_number) as distinct_numbers,
    sum(occurrences) filter (regexp_full_match(text, '0\d+|\+?\d{16,}'))::bigint as codes,
    sum(occurrences) filter (fits_point and not fits_comma)::bigint as points,
    sum(occurrences) filter (fits_comma and not fits_point)::bigint as commas,
    sum(occurrences) filter (fits_either_mark)::bigint as either_mark,
    sum(occurrences) filter (fits_either_mark and contains(digits, ','))::bigint as either_comma,
    sum(occurrences) filter (is_number and {{ convert.is_percent("text") }})::bigint as percents,
    sum(occurrences) filter (not is_number and regexp_full_match(text, '-?\d[\d.,]* ?[\pL/]{1,8}'))::bigint as with_units,
    sum(occurrences) filter (is_date)::bigint as dates,
    sum(occurrences) filter (is_date and not is_number)::bigint as written_dates,
    sum(occurrences) filter (regexp_full_match(text, {{ convert.compact_date }}))::bigint as compact_dates,
    sum(occurrences) filter (day_first is not null and month_first is null)::bigint as days_first,
    sum(occurrences) filter (month_first is not null and day_first is null)::bigint as months_first,
    sum(occurrences) filter (has_short_year)::bigint as short_years,
    sum(occurrences) filter (cell is distinct from {{ convert.category("category") }})::bigint as untidy,
    arg_min({'line': line, 'cell': text}, line) filter (text is not null and not is_number) as first_not_number,
    arg_min({'line': line, 'cell': text}, line) filter (text is not null and not is_date) as first_not_date,
    arg_min({'line': line, 'cell': text}, line) filter (fits_either_mark) as first_either_mark,
    arg_min({'line': line, 'cell': text}, line) filter (fits_either_order) as first_either_order
from forms
group by field
