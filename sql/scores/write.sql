{% macro header(select) %}
-- No row: only a query's columns.
select * from (
    {{ select }}
) limit 0
{% endmacro %}

{% macro part(select, after, rows) %}
-- One row for each of a query's next ranks, in its order.
select * from (
    {{ select }}
) where rank between {{ after + 1 }} and {{ after + rows }}
{% endmacro %}

{% macro csv(is_text, formula, number, select, path, header) %}
-- One row of a CSV file for each row of a query. An apostrophe keeps text from running as a formula.
copy (
    select
    {% for text in is_text %}
        {% set cell = "c" ~ loop.index %}
        {% if text %}
        case
            when regexp_matches({{ cell }}::varchar, {{ formula | literal }})
                and not regexp_full_match({{ cell }}::varchar, {{ number | literal }})
                then '''' || {{ cell }}
            else {{ cell }}::varchar
        end,
        {% else %}
        {{ cell }},
        {% endif %}
    {% endfor %}
    from (
        {{ select }}
    ) as result ({% for _ in is_text %}c{{ loop.index }}{{ ", " if not loop.last }}{% endfor %})
) to {{ path | literal }} (
    format csv, header false, use_tmp_file false
    {% if header %}
    , prefix {{ header | literal }}, suffix {{ "\n" | literal }}
    {% endif %}
)
{% endmacro %}

{% macro parquet(select, headers, path) %}
-- One row of a Parquet file for each row of a query.
copy (
    select *
    from (
        {{ select }}
    ) as result ({{ headers | map("identifier") | join(", ") }})
) to {{ path | literal }} (format parquet, use_tmp_file false)
{% endmacro %}
