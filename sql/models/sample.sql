{# An MD5 in hexadecimal sorts before this text for that share of all keys, on any engine. #}
{% macro hash_bound(share) %}'{{ "%012x" % (share * 16 ** 12) | int if share < 1 else "g" }}'{% endmacro %}

{% macro strata(cases) %}
-- One row for each class in the training set, and one for each in the validation set.
select
    coalesce({{ cases.held_out | identifier }}, false) as is_validation,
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

{% macro stratified(cases, key, rates) %}
-- One row for each sampled case. A hash of its key decides, so any engine draws the same rows.
with hashed as (
    select
        md5(concat_ws('|', 'sample'{% for name in key %}, {{ name | identifier }}{% endfor %})) as draw,
        coalesce({{ cases.held_out | identifier }}, false) as is_validation,
        {{ cases.label | identifier }} as label,
        cast({{ cases.weight | identifier if cases.weight else 1 }} as double) as weight,
{% for column in cases.columns %}
        {{ column.source | identifier }}{{ "," if not loop.last }}
{% endfor %}
    from {{ cases.table | identifier }}
)

select *
from hashed
where weight > 0 and draw < case label when 0 then {{ hash_bound(rates[0]) }} when 1 then {{ hash_bound(rates[1]) }} end
{% endmacro %}

{% macro bounded(cases, key, rows) %}
-- One row for each case in a sample of about `rows` cases, which depends only on their keys.
select *
from {{ cases.table | identifier }}
where hash({{ key | join(", ") }}) % 1000003 < (select 1000003e0 * {{ rows }} / count(*) from {{ cases.table | identifier }})
{% endmacro %}

{% macro share(table, key, share) %}
-- One row for each case in a fixed share of all, on any engine.
select *
from {{ table | identifier }}
where md5(concat_ws('|', 'share'{% for name in key %}, {{ name | identifier }}{% endfor %})) < {{ hash_bound(share) }}
{% endmacro %}

{% macro ids(tables, share) %}
-- One row for each subscriber of a fixed share of those in the snapshots.
{% for table in tables %}
{{ "union" if not loop.first }}
select id from {{ table | identifier }}
where md5('choice ' || id) < {{ hash_bound(share) }}
{% endfor %}
{% endmacro %}

{% macro cells(table, columns, share) %}
-- One row for each case of a fixed share of the subscribers, on any engine.
select {{ columns | map(attribute="source") | map("identifier") | join(", ") }}
from {{ table | identifier }}
where md5(concat('rules|', id)) < {{ hash_bound(share) }}
{% endmacro %}
