{% macro strata(cases) %}
-- One row for each class among the training cases, and each among the held-out ones.
select
    coalesce({{ cases.held_out | identifier }}, false) as is_held_out,
    {{ cases.label | identifier }} as label,
    count(*) as count_rows
from {{ cases.table | identifier }}
where
    {{ cases.label | identifier }} is not null
{% if cases.weight %}
    and {{ cases.weight | identifier }} > 0
{% endif %}
group by coalesce({{ cases.held_out | identifier }}, false), {{ cases.label | identifier }}
{% endmacro %}

{% macro rows(key, cases, bounds) %}
-- One row for each sampled case. A hash of its key decides, so any engine draws the same rows.
-- A class is drawn where the hash, as hexadecimal text, sorts before that class's bound.
with drawn as (
    select
        md5(concat_ws('|', 'sample'{% for name in key %}, {{ name | identifier }}{% endfor %})) as draw,
        coalesce({{ cases.held_out | identifier }}, false) as is_held_out,
        {{ cases.label | identifier }} as label,
        cast({{ cases.weight | identifier if cases.weight else 1 }} as double) as weight,
{% for column in cases.columns %}
        {{ column.source | identifier }} as attribute_{{ loop.index0 }}{{ "," if not loop.last }}
{% endfor %}
    from {{ cases.table | identifier }}
)

select
    draw,
    is_held_out,
    label,
    weight,
{% for column in cases.columns %}
    attribute_{{ loop.index0 }}{{ "," if not loop.last }}
{% endfor %}
from drawn
where weight > 0 and draw < case label when 0 then {{ bounds[0] | literal }} when 1 then {{ bounds[1] | literal }} end
{% endmacro %}

{% macro about(cases, key, rows) %}
-- One row for each case of a sample of about so many, which depends only on their keys.
select *
from {{ cases.table | identifier }}
where hash({{ key | join(", ") }}) % 1000003 < (select 1000003e0 * {{ rows }} / count(*) from {{ cases.table | identifier }})
{% endmacro %}

{% macro ids(tables, share) %}
-- One row for each subscriber of a fixed share of those in the snapshots.
{% for table in tables %}
{{ "union" if not loop.first }}
select id from {{ table | identifier }}
where md5('choice ' || id) < '{{ "%012x" % (share * 16 ** 12) | int if share < 1 else "g" }}'
{% endfor %}
{% endmacro %}
